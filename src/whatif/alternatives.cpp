#include "whatif/alternatives.h"

#include "sql/ddl_text.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

std::string Sibling(const Table& table, std::string_view suffix) {
  return HiveName(table.database, table.name + std::string(suffix));
}

Strings QuotedNames(const Fields& fields) {
  Strings names;
  for (const Field& field : fields) names.push_back(PlainOrQuoted(field.name));
  return names;
}

}  // namespace

std::string ViewInstead(const Table& before, const Table& after, const Renames& renames) {
  Strings items;
  for (const Field& column : after.columns()) {
    const auto renamed =
        std::ranges::find_if(renames, [&](const auto& each) { return EqualsIgnoringCase(each.second, column.name); });
    const std::optional<std::size_t> source =
        FindField(before.columns(), renamed == renames.end() ? column.name : renamed->first);
    const std::string name = PlainOrQuoted(column.name);
    std::string value = source ? PlainOrQuoted(before.columns()[*source].name) : "NULL";
    if (!source || !SameType(before.columns()[*source].type, column.type)) {
      if (column.type.IsNested()) return "";  // Hive casts to no nested type.
      value = fmt::format("CAST({} AS {})", value, HiveType(column.type));
    }
    items.push_back(value == name ? name : fmt::format("{} AS {}", value, name));
  }
  items.append_range(QuotedNames(before.keys()));
  return fmt::format("CREATE VIEW {} AS SELECT {} FROM {}", Sibling(before, "_v"), Join(items, ", "), HiveName(before));
}

std::string CopyInstead(const Table& before, std::string_view change) {
  if (!before.spark_path.empty()) return "";  // LIKE would copy it.
  Strings items = QuotedNames(before.columns());
  const Strings keys = QuotedNames(before.keys());
  items.append_range(keys);
  return fmt::format(
      "CREATE TABLE {0} LIKE {1};\nALTER TABLE {0} {2};\n{3}INSERT OVERWRITE TABLE {0}{4} SELECT {5} FROM {1}",
      Sibling(before, "_new"), HiveName(before), change,
      keys.empty() ? "" : "SET hive.exec.dynamic.partition.mode=nonstrict;\n",
      keys.empty() ? "" : " PARTITION (" + Join(keys, ", ") + ")", Join(items, ", "));
}

}  // namespace hivemend
