#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/table.h"

namespace hivemend {

/// What the names of a directory's files say about their buckets.
struct BucketFiles {
  std::uint32_t files = 0;
  std::int32_t highest = -1;
  bool any_unnumbered = false;

  void Add(std::string_view file_name);
};

/// Why a partition cannot be read bucket by bucket, as its table says that it can; empty if it can.
std::string BucketFault(const Table& table, const Storage& storage, const BucketFiles& files);

}  // namespace hivemend
