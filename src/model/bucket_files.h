#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/table.h"

namespace hivemend {

/// The bucket in a file's name, as Hive ("000003_0"), ACID ("bucket_00003") and old Presto ("_bucket-00003") put it.
std::optional<std::int64_t> BucketNumber(std::string_view name);
/// Spark hashes and names its buckets in its own way, and engines that know so leave them alone.
bool IsBucketedByHive(const Table& table);

/// What the names of a directory's files say about their buckets.
struct BucketFiles {
  std::uint32_t files = 0;
  std::int32_t highest = -1;
  bool any_unnumbered = false;

  void Add(std::string_view file_name);
};

/// Why a partition cannot be read bucket by bucket, as its table says that it can; empty if it can.
std::string BucketFault(const Table& table, const StorageDescriptor& storage, const BucketFiles& files);

}  // namespace hivemend
