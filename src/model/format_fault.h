#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace hivemend {

/// What is wrong with a table whose format keeps its own record of files.
enum class FormatFault : std::uint8_t {
  kMetadataDamaged,
  kPointerStale,  ///< Commits were made after the one that the metastore points to.
  kManifestLost,  ///< Or their list. It is gone or damaged.
  kDataFileLost,
  kDeleteFileLost,
  kListedTwice,
  kSizeWrong,
  kCountWrong,
  kBoundsWrong,
  kColumnUnmapped,
  kColumnUnfit,  ///< It is stored in a way that the format's readers get wrong.
  kNullInRequired,
  kLeftOut,
  kDroppedWithOther,
};

/// All the files that have one fault.
struct FaultyFiles {
  std::uint64_t count = 0;
  std::string example;  ///< The first by name.
  std::string detail;   ///< Of that one. It holds no cell value.
};

using FormatFaults = std::map<FormatFault, FaultyFiles>;

}  // namespace hivemend
