#include "catalog/spelling.h"

#include <algorithm>

#include "model/latin1_column.h"
#include "model/location.h"

namespace hivemend {
namespace {

std::string RespeltColumns(const std::string& wanted, const State& table, const State& item) {
  const std::string_view of_table = Lookup(table, state::kColumns);
  if (SameValue(state::kColumns, wanted, of_table)) return std::string(of_table);
  if (std::ranges::all_of(wanted, IsAscii)) return wanted;
  Parameters stored;
  for (const State* state : {&table, &item}) {
    for (const ColumnRecord& column : ColumnsIn(Lookup(*state, state::kColumns))) {
      for (const std::string& text : {column.name, column.type, column.comment})
        stored.emplace(FromLatin1Column(text), text);
    }
  }
  std::vector<ColumnRecord> columns = ColumnsIn(wanted);
  for (ColumnRecord& column : columns) {
    for (std::string* text : {&column.name, &column.type, &column.comment}) {
      if (stored.contains(*text)) *text = stored.at(*text);
    }
  }
  return ColumnsField(columns);
}

}  // namespace

Transition InStoredSpelling(Transition transition, const State& table) {
  const std::string root(Lookup(table, state::kLocation));
  for (auto& [field, value] : transition.to) {
    if (FieldOf(transition.from, field) == value) continue;
    if (field == state::kColumns) value = RespeltColumns(value, table, transition.from);
    if (field != state::kLocation && field != state::kPath) continue;
    const std::string decoded = WithoutCredentials(FromLatin1Column(root));
    if (!root.empty() && IsWithin(value, decoded)) value.replace(0, decoded.size(), root);
  }
  return transition;
}

bool HoldsUtf8InLatin1(const State& table) {
  return std::ranges::any_of(table, [](const auto& each) { return IsDoubleEncoded(each.second); });
}

}  // namespace hivemend
