#pragma once

#include <map>

#include "base/result.h"
#include "scan/table_outcome.h"

namespace hivemend {

/// What one shard found, or all of them.
struct ShardResults {
  std::map<std::string, TableOutcome> outcomes;
  std::map<std::string, Strings> pieces;  ///< Of the tables that were split.
  std::uint64_t directories_skipped = 0;  ///< By --changed-only.
};

// A binary form with a checksum, which only the release that wrote it can read. These exist for ShardResults,
// CachedFooters, TablePiece and PieceDirectory.

template <typename Value>
std::string Pack(const Value& value);

template <typename Value>
Result<Value> Unpack(std::string_view bytes);

}  // namespace hivemend
