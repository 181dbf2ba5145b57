#include "model/table.h"

#include "base/unicode.h"
#include "types/type_parser.h"

namespace hivemend {

std::string_view Lookup(const Parameters& parameters, std::string_view key) {
  const auto found = parameters.find(key);
  return found == parameters.end() ? std::string_view() : found->second;
}

bool IsTrue(const Parameters& parameters, std::string_view key) {
  return EqualsIgnoringCase(Lookup(parameters, key), "true");
}

std::shared_ptr<const ColumnList> ColumnList::From(std::vector<ColumnRecord> records) {
  auto list = std::make_shared<ColumnList>();
  for (const ColumnRecord& record : records) {
    const bool derived = record.type == "<derived from deserializer>";
    list->has_derived_types = list->has_derived_types || derived;
    Result<Type> type = derived ? Type() : ParseType(record.type);
    if (!type) {
      std::string shown(FirstCharacters(record.type, 80));
      if (shown.size() < record.type.size()) shown += "...";
      if (list->problem.empty()) {
        list->problem = fmt::format("column {} has the type '{}': {}", record.name, shown, type.error().message);
      }
      type = Type{.kind = Kind::kOther, .spelling = shown};
    }
    list->fields.push_back({record.name, *std::move(type)});
  }
  list->records = std::move(records);
  return list;
}

void BasicStatistics::Read(std::string_view key, std::string_view value) {
  if (key == kRowsKey) rows = ParseInteger(value).value_or(-1);
  if (key == kFilesKey) files = ParseInteger(value).value_or(-1);
  if (key == kBytesKey) bytes = ParseInteger(value).value_or(-1);
  if (key == kAccuracyKey) {  // A plain flag in Hive 1, JSON since.
    marked_accurate =
        EqualsIgnoringCase(value, "true") || ReplaceAll(value, " ", "").contains(R"("BASIC_STATS":"true")");
  }
}

bool Table::DropDeletesData() const {
  // Crawlers leave the parameter out, and the engines on Glue go by the type.
  if (type == "VIRTUAL_VIEW" || (is_in_glue && type != "MANAGED_TABLE")) return false;
  // The server goes by the parameter and not by the table's type.
  return !IsTrue(parameters, "EXTERNAL") || IsTrue(parameters, "external.table.purge");
}

bool PatternCovers(const std::string& pattern, const std::string& full_name) {
  const std::string glob = ReplaceAll(pattern, "`", "");
  return GlobMatches(glob.contains('.') ? glob : glob + ".*", full_name) || EqualsIgnoringCase(glob, full_name);
}

Partition WholeTable(const Table& table) {
  Partition whole{.location = table.location, .storage = table.storage};
  for (const auto& [key, value] : table.parameters) whole.statistics.Read(key, value);
  return whole;
}

std::pair<std::string, std::string> SplitTableName(const std::string& full_name) {
  const std::size_t dot = full_name.rfind('.');
  return {full_name.substr(0, dot), full_name.substr(dot + 1)};
}

}  // namespace hivemend
