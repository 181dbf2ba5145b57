#include "repair/plan/known_writers.h"

#include <algorithm>

#include "base/wording.h"
#include "sql/insert_fit.h"

namespace hivemend {
namespace {

/// For each value of an INSERT, the name that it is selected under and the column that it fills.
using Pairing = std::vector<std::pair<std::string, std::string>>;

/// Empty if that cannot be told.
Pairing PairingOf(const InsertTarget& insert, const TableLookup& others, const Table& table) {
  if (!insert.query) return {};
  const TableLookup tables = [&](const std::string& name) { return name == table.FullName() ? &table : others(name); };
  const ResultShape shape = ShapeResolver(tables).Of(*insert.query);
  const Strings filled = FitOf(insert, tables(insert.table.FullName()), shape).filled;
  Pairing pairing;
  for (std::size_t i = 0; i < std::min(filled.size(), shape.columns.size()); ++i)
    pairing.emplace_back(shape.columns[i].name, filled[i]);
  return pairing;
}

bool Shifts(const Flow& flow, const TableLookup& others, const Table& before, const Table& after) {
  const InsertTarget& insert = *flow.insert;
  if (insert.by_name || (!insert.columns.empty() && !Contains(flow.starred, before.FullName()))) return false;
  const Pairing was = PairingOf(insert, others, before);
  const Pairing is = PairingOf(insert, others, after);
  return is.empty() || std::ranges::any_of(is, [&](const auto& pair) {
           // Values with no name can only be told apart by their places.
           const auto place = static_cast<std::size_t>(&pair - is.data());
           return pair.first != pair.second && (place >= was.size() || was[place] != pair);
         });
}

}  // namespace

Status CheckWritersFollow(const Lineage& lineage, const TableLookup& others, const Table& before, const Table& after) {
  const std::string name = before.FullName();
  std::vector<const Flow*> flows = lineage.WritersOf(name);
  std::ranges::copy_if(lineage.ReadersOf(name), std::back_inserter(flows),
                       [&](const Flow* each) { return Contains(each->starred, name); });
  Strings places;
  for (const Flow* flow : flows) {
    if (flow->insert != nullptr && Shifts(*flow, others, before, after))
      AddOnce(places, fmt::format("{}:{}", flow->place.file, flow->place.line));
  }
  if (places.empty()) return {};
  return Invalid(
      "INSERT fills columns by position, so {} would then put values into other columns. Name the columns there, or "
      "select them in the new order, and plan again",
      Listed(places, 20));
}

}  // namespace hivemend
