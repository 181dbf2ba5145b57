#include "engines/bucket_hash.h"

namespace hivemend {
namespace {

std::optional<std::uint32_t> JavaHash(const Value& value, const Type& type) {
  if (value.IsNull()) return 0;
  if (const auto* number = value.If<std::int64_t>()) {
    const auto bits = static_cast<std::uint64_t>(*number);
    return static_cast<std::uint32_t>(type.kind == Kind::kBigint ? bits ^ (bits >> 32) : bits);
  }
  if (type.kind != Kind::kString) return std::nullopt;
  std::uint32_t hash = 0;
  for (const char byte : ToString(value))
    hash = 31 * hash + static_cast<unsigned char>(byte) - (IsAscii(byte) ? 0 : 256);
  return hash;
}

}  // namespace

Status CheckRowBucket(const Table& table, const StorageDescriptor& storage, const Values& row,
                      std::int64_t file_bucket) {
  std::uint32_t hash = 0;
  for (const std::string& name : storage.bucket_columns) {
    const std::optional<std::size_t> column = FindField(table.columns(), name);
    const std::optional<std::uint32_t> part =
        column && *column < row.size() ? JavaHash(row[*column], table.columns()[*column].type) : std::nullopt;
    if (!part || Lookup(table.parameters, "bucketing_version") == "2") {
      return Unsupported("it checks each row's bucket, by a hash that is not modelled");
    }
    hash = 31 * hash + *part;
  }
  if (std::int64_t{hash & INT32_MAX} % storage.buckets != file_bucket)
    return Invalid("a row is in another bucket's file");
  return {};
}

}  // namespace hivemend
