#include "model/bucket_files.h"

#include <algorithm>
#include <bit>

#include "base/wording.h"

namespace hivemend {
std::optional<std::int64_t> BucketNumber(std::string_view name) {
  const auto leading_number = [](std::string_view text) {
    return ParseInteger({text.begin(), std::ranges::find_if_not(text, IsDigit)});
  };
  if (name.starts_with("bucket_")) return leading_number(name.substr(7));
  if (const std::size_t at = name.find("_bucket-"); at != std::string_view::npos)
    return leading_number(name.substr(at + 8));
  const std::size_t underscore = name.find('_');
  const bool hive_style = name.starts_with('0') && underscore < name.size() - 1 &&
                          AllDigits(name.substr(0, underscore)) && IsDigit(name[underscore + 1]);
  return hive_style ? leading_number(name) : std::nullopt;
}

void BucketFiles::Add(std::string_view file_name) {
  const std::optional<std::int64_t> bucket = BucketNumber(file_name);
  ++files;
  any_unnumbered = any_unnumbered || !bucket;
  highest = static_cast<std::int32_t>(std::clamp<std::int64_t>(bucket.value_or(-1), highest, INT32_MAX));
}

bool IsBucketedByHive(const Table& table) {
  return table.storage->buckets > 0 && !table.parameters.contains("spark.sql.sources.schema.numBuckets");
}

std::string BucketFault(const Table& table, const StorageDescriptor& storage, const BucketFiles& files) {
  const StorageDescriptor& declared = *table.storage;
  if (!IsBucketedByHive(table)) return "";
  if (storage.buckets <= 0) return "the table is bucketed and the partition is not";
  const auto [fewer, more] = std::minmax(declared.buckets, storage.buckets);
  const bool nests = more % fewer == 0 && std::has_single_bit(static_cast<std::uint64_t>(more / fewer));
  if (!nests || storage.bucket_columns != declared.bucket_columns) {
    return fmt::format("the partition has {} buckets by {}, and the table {} by {}", storage.buckets,
                       Listed(storage.bucket_columns), declared.buckets, Listed(declared.bucket_columns));
  }
  if (files.any_unnumbered && std::cmp_not_equal(files.files, storage.buckets)) {
    return fmt::format("{} not named by bucket cannot fill {} buckets", Count(files.files, "file"), storage.buckets);
  }
  if (!files.any_unnumbered && files.highest >= storage.buckets) {
    return fmt::format("a file is named for bucket {}, but there are only {}", files.highest, storage.buckets);
  }
  return "";
}

}  // namespace hivemend
