#pragma once

#include <string>
#include <string_view>

#include "model/table.h"

namespace hivemend {

// For the HiveQL that findings suggest. Whatever a name or value holds, it stays a name or a value.

std::string HiveName(std::string_view name);
std::string HiveName(std::string_view database, std::string_view table);
std::string HiveName(const Table& table);
std::string HiveString(std::string_view text);
/// "PARTITION (`dt`='2024-05-20')", from the partition's name.
std::string HivePartitionSpec(std::string_view partition_name);

}  // namespace hivemend
