#include "rules/analysis/positional_insert.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "sql/ddl_text.h"

namespace hivemend {

std::optional<Finding> MisplacedValues(const InsertFit& fit, const InsertTarget& target) {
  if (fit.misplaced.empty()) return std::nullopt;
  Finding finding{.severity = fit.misplaced.size() > 1 ? Severity::kWarning : Severity::kNote,
                  .table = target.table.FullName()};
  Strings moves;
  for (const InsertFit::Misplaced& each : fit.misplaced) {
    finding.columns.push_back(each.fills);
    moves.push_back(fmt::format("{} into {}", each.selected, each.fills));
  }
  Strings order;
  for (const std::string& name : fit.filled) order.push_back(PlainOrQuoted(name));
  finding.cause = Join(finding.columns, " ");
  finding.message = "INSERT fills columns by position, so it puts " + Listed(moves);
  finding.next_step =
      "Select the columns in the table's order. If this order is intended, alias each value with its target column's "
      "name (AS).";
  finding.evidence.Set("table_order", order);
  return finding;
}

InsertFit FitOf(const Flow& flow, const TableLookup& tables) {
  if (flow.insert == nullptr) return {};
  return FitOf(*flow.insert, tables(flow.target), ShapeResolver(tables).Of(*flow.insert->query));
}

}  // namespace hivemend
