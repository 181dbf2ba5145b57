#include "sql/quoting.h"

#include "model/partition_name.h"

namespace hivemend {

std::string HiveName(std::string_view name) { return '`' + ReplaceAll(name, "`", "``") + '`'; }

std::string HiveName(std::string_view database, std::string_view table) {
  return HiveName(database) + "." + HiveName(table);
}

std::string HiveName(const Table& table) { return HiveName(table.database, table.name); }

std::string HiveString(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    // Hive's shell cuts statements at a semicolon and expands ${...}, even inside quotes.
    if ((c >= 0 && c < ' ') || c == ';' || c == '$') {
      quoted += fmt::format("\\{:03o}", c);
    } else {
      if (c == '\'' || c == '\\') quoted += '\\';
      quoted += c;
    }
  }
  return quoted + "'";
}

std::string HivePartitionSpec(std::string_view partition_name) {
  Strings parts;
  for (const auto& [key, value] : ParsePartitionName(partition_name))
    parts.push_back(HiveName(key) + "=" + HiveString(value));
  return "PARTITION (" + Join(parts, ", ") + ")";
}

}  // namespace hivemend
