#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "types/value.h"

namespace hivemend {

/// Hive reuses its objects from row to row, so what one row leaves in them can show in the next. This holds what the
/// rows of one file have left so far.
struct ReaderMemory {
  /// Which other files the same objects may have read before. The order within a directory is the file system's.
  enum class Past : std::uint8_t { kNothing, kOtherDirectories, kSameDirectory };

  Past past = Past::kNothing;
  std::map<std::string, Value> slots;  ///< By column, and place within it.
  bool breaks_next_file = false;
};

}  // namespace hivemend
