#pragma once

#include "base/json.h"

namespace hivemend {

/// The metastore that a plan was made for, or that a run wrote to.
struct MetastoreName {
  std::string back_end;  ///< glue, thrift, mysql, postgresql or file.
  std::string name;
  Strings addresses;  ///< "host:port/database" of each server, or a file's full path.

  static MetastoreName From(const Json& json);
  Json ToJson() const;
  bool IsLive() const { return back_end != "file"; }
  bool IsSameAs(const MetastoreName& other) const;
};

}  // namespace hivemend
