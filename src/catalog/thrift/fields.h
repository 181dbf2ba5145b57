#pragma once

#include <cstdint>

/// The numbers of the fields that hivemend reads from the metastore's objects.
namespace hivemend::field {

namespace database {
enum : std::uint8_t { kComment = 2, kLocation = 3, kParameters = 4, kOwner = 6, kManagedLocation = 10, kType = 11 };
}

namespace table {
enum : std::uint8_t {
  kName = 1,
  kDatabase = 2,
  kOwner = 3,
  kCreated = 4,
  kStorage = 7,
  kPartitionKeys = 8,
  kParameters = 9,
  kViewOriginal = 10,
  kViewExpanded = 11,
  kType = 12,
  kCatalog = 17,
  kOwnerType = 18
};
}

namespace partition {
enum : std::uint8_t {
  kValues = 1,
  kDatabase = 2,
  kTable = 3,
  kCreated = 4,
  kStorage = 6,
  kParameters = 7,
  kCatalog = 9
};
}

namespace storage {
enum : std::uint8_t {
  kColumns = 1,
  kLocation = 2,
  kInputFormat = 3,
  kOutputFormat = 4,
  kCompressed = 5,
  kBuckets = 6,
  kSerde = 7,
  kBucketColumns = 8,
  kSortColumns = 9,
  kParameters = 10,
  kSkew = 11,
  kSubdirectories = 12
};
}

namespace skew {
enum : std::uint8_t { kLocations = 3 };
}

namespace serde {
enum : std::uint8_t { kName = 1, kLibrary = 2, kParameters = 3 };
}

namespace column {
enum : std::uint8_t { kName = 1, kType = 2, kComment = 3 };
}

namespace grant {
enum : std::uint8_t { kObject = 1, kPrincipal = 2, kPrincipalType = 3, kDetails = 4 };
enum : std::uint8_t { kPrivilege = 1 };
enum : std::uint8_t { kDatabase = 2, kTable = 3, kValues = 4, kColumn = 5, kCatalog = 6 };
}  // namespace grant

namespace function {
enum : std::uint8_t { kName = 1, kDatabase = 2, kResources = 8, kCatalog = 9 };
enum : std::uint8_t { kResourceUri = 2 };
}  // namespace function

namespace event {
enum : std::uint8_t { kId = 1, kTime = 2, kType = 3, kDatabase = 4, kTable = 5, kMessage = 6 };
}

namespace statistics {
enum : std::uint8_t { kColumn = 1, kType = 2, kData = 3 };
enum : std::uint8_t { kLong = 2, kDouble = 3, kString = 4, kBinary = 5, kDecimal = 6, kDate = 7, kTimestamp = 8 };
enum : std::uint8_t { kLow = 1, kHigh = 2, kLongest = 1, kAverageLength = 2, kUnscaled = 1, kScale = 3 };
}  // namespace statistics

}  // namespace hivemend::field
