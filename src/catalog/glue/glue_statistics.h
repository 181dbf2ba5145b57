#pragma once

#include "catalog/glue/glue_objects.h"

namespace hivemend {

/// The column statistics of one table or partition.
class GlueStatistics {
 public:
  /// No `values` stand for the table itself.
  GlueStatistics(const GlueApi& api, const std::string& table, const Strings& values);

  Result<Json::Array> Read(const Strings& columns) const;

  /// Sets and deletes those that differ. Both are safe to repeat.
  Status Write(const Transition& change) const;

 private:
  const GlueApi& api_;
  Json subject_;
  std::string operation_;  ///< After its verb.
};

}  // namespace hivemend
