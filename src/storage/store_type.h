#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/location.h"
#include "site/access.h"
#include "storage/store.h"

namespace hivemend {

/// One kind of remote store, with what the site's configuration says of it.
class StoreType {
 public:
  virtual ~StoreType() = default;

  /// Learns of a file system that a `--map` leads to, and that the configuration may lack.
  virtual Status Allow(const Location& /*target*/) { return {}; }
  /// The name that all spellings of the location's file system share. Nothing if it is not of this type.
  virtual std::optional<std::string> FileSystemOf(const Location& location) const = 0;
  /// Null, with what to configure in `advice`, if nothing names its servers. No other host is ever contacted.
  virtual Result<std::unique_ptr<StoreReader>> Open(const Location& location, std::string& advice) = 0;
};

using StoreTypeMaker = Result<std::unique_ptr<StoreType>> (*)(const Access&);

/// The one list. A unit test may add its fake.
std::vector<StoreTypeMaker>& StoreTypes();

}  // namespace hivemend
