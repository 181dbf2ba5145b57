#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hivemend {

/// Stands for NULL or the empty string in a partition's name.
inline constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

struct PartitionValue {
  std::string key;
  std::string value;
};

/// Escapes a key or value as Hive does in directory names.
std::string EscapePathName(std::string_view text);
std::string UnescapePathName(std::string_view text);

/// The unescaped parts of "k=v/k=v". A part with no equals sign has an empty key.
std::vector<PartitionValue> ParsePartitionName(std::string_view name);
std::string MakePartitionName(const std::vector<PartitionValue>& values);

}  // namespace hivemend
