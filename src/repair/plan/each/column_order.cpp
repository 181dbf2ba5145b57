#include <algorithm>

#include "model/partition_name.h"
#include "repair/plan/column_steps.h"
#include "repair/plan/file_order.h"
#include "repair/plan/repairs.h"
#include "rules/analysis/recorded_order.h"
#include "rules/causes.h"

namespace hivemend {
namespace {

using Records = std::vector<ColumnRecord>;

bool HasTies(const Records& columns) {
  return std::ranges::adjacent_find(columns, {}, &ColumnRecord::index) != columns.end();
}

Records InOrderOf(Records columns, const Strings& order) {
  std::ranges::stable_sort(columns, {}, [&](const ColumnRecord& column) {
    return std::ranges::find_if(order, [&](const std::string& name) { return EqualsIgnoringCase(name, column.name); });
  });
  for (std::int64_t index = 0; ColumnRecord& column : columns) column.index = index++;
  return columns;
}

void OrderStructFields(Records& columns, const TableFacts& facts) {
  for (ColumnRecord& column : columns) {
    const Type& declared = facts.table.columns()[FindField(facts.table.columns(), column.name).value_or(0)].type;
    Type ordered = declared;
    for (const Layout& layout : facts.layouts) {
      const std::optional<std::size_t> source =
          layout.HasRows() ? FindField(layout.traits.schema->columns, column.name) : std::nullopt;
      if (source) ordered = InStoredOrder(ordered, layout.traits.schema->columns[*source].type);
    }
    if (!SameType(ordered, declared)) column.type = ToString(ordered);
  }
}

std::string AskForOrder(const TablePlanner& planner, const Strings& order) {
  return fmt::format("{}, and state it: {}", kOrderUnproved,
                     planner.Ask({"--file-columns " + ShellQuoted(Join(order, ","))}));
}

/// The one order of all the files. Where they differ, it declines each kind, and gives none.
std::optional<Strings> AgreedOrder(TablePlanner& planner, const std::string& rule) {
  const Table& table = planner.scanned.table;
  const std::vector<FileOrder> orders = FileOrders(planner.scanned, planner.batches);
  if (orders.size() > 1) {
    for (const FileOrder& order : orders) {
      if (std::ranges::equal(order.columns, NamesOf(table.columns()), EqualsIgnoringCase)) continue;
      planner.LeaveForRewrite(
          rule,
          fmt::format("these files {} the order ({}) and others in another, so no single column order is correct for "
                      "all; the files must be rewritten",
                      order.grade == Grade::kSuspected ? "seem to be in" : "are in", Join(order.columns, ", ")),
          order.partitions);
    }
    return std::nullopt;
  }
  if (orders.empty()) return planner.context.options.file_columns;
  const Strings& order = orders[0].columns;
  const auto dropped =
      std::ranges::find_if(order, [&](const std::string& name) { return !FindField(table.columns(), name); });
  if (dropped != order.end()) {
    planner.LeaveForRewrite(rule, fmt::format("the files hold {} at position {}, and the table has no such column; put "
                                              "it back with `plan alter`, or rewrite the files",
                                              *dropped, dropped - order.begin() + 1));
  } else if (orders[0].assumes_rename) {
    planner.LeaveForRewrite(rule,
                            "a column of the files seems to have been both moved and renamed, which nothing proves");
  } else if (orders[0].grade == Grade::kSuspected) {
    planner.Decline(rule, AskForOrder(planner, order));
  } else {
    return order;
  }
  return std::nullopt;
}

/// No finding covers them, so the user must hear that a repair of the others leaves them open.
void DeclineFilesInBetween(TablePlanner& planner, const std::string& rule) {
  for (const FileBatch& batch : planner.batches) {
    if (batch.grade != Grade::kSuspected || !IsBetweenOrders(planner.scanned, *batch.layout)) continue;
    Strings names;
    for (const std::uint32_t partition : batch.partitions) names.push_back(planner.scanned.partitions[partition].name);
    planner.Decline(
        rule, "some files were written at about the time that the columns moved; " + planner.doubts().at(names.at(0)),
        names);
  }
}

/// A partition's name has the keys in their true order.
void RenumberKeys(TablePlanner& planner) {
  Table after = planner.draft.table();
  Strings order;
  for (const PartitionValue& part :
       ParsePartitionName(planner.scanned.partitions.empty() ? "" : planner.scanned.partitions[0].name))
    order.push_back(part.key);
  if (HasTies(after.partition_keys->records) && planner.scanned.partitions.empty())
    return planner.Decline("column-index-broken", "it has no partition whose name would show the order of its keys");
  after.partition_keys = ColumnList::From(InOrderOf(after.partition_keys->records, order));
  planner.ProposeOrDecline("column-index-broken", {TableStep(planner.draft.table(), after, "column-index-broken",
                                                             "number the partition keys from 0",
                                                             Proved("the partitions' names show their order"))});
}

/// Whether a misbinding is the table's own, and would outlast bringing every partition to its list.
bool OutlastsCascade(TablePlanner& planner) {
  if (!planner.current.IsAnyMisbound()) return false;
  SimulatedTable kept = planner.draft.subject();
  Cascade(planner.draft.subject());
  planner.draft.subject().table.parameters.erase("columns");
  planner.draft.subject().table.parameters.erase("columns.types");
  const bool outlasts = planner.draft.Examine().IsAnyMisbound();
  planner.draft.subject() = std::move(kept);
  return outlasts;
}

/// Whoever speaks of only some files wants those brought into the table's order.
bool LeavesOrderAlone(const PlanContext& context) {
  const PlanOptions& options = context.options;
  const bool of_some = options.stated_orders.size() > (options.file_columns.empty() ? 0 : 1) ||
                       (!options.file_columns.empty() && !context.scan.options.filter.empty());
  return options.via ? options.via == Via::kRewrite : of_some;
}

}  // namespace

void RepairColumnOrder(TablePlanner& planner) {
  const Records before = planner.draft.table().storage->columns->records;
  std::string rule;
  for (const Finding* finding : planner.Wanted("column-index-broken")) {
    if (finding->cause == cause::kPartitionKeys) RenumberKeys(planner);
    if (finding->cause == cause::kTableColumns) rule = finding->rule;
  }
  bool shifted = false;
  for (const char* each : {"column-misbound", "values-shifted", "partition-columns-stale"}) {
    if (shifted || !planner.Wants(each) || !OutlastsCascade(planner)) continue;
    shifted = true;
    if (rule.empty()) rule = each;
  }
  if (rule.empty()) return;
  if (const Status ours = CheckColumnsAreOurs(planner); !ours) return planner.Decline(rule, ours.error().message);
  if (before.empty())
    return planner.Decline(rule, "the table has no columns left; restore them from a backup of the metastore");
  if (shifted) DeclineFilesInBetween(planner, rule);
  if (shifted && LeavesOrderAlone(planner.context)) return;
  const std::optional<Strings> order = shifted || HasTies(before) ? AgreedOrder(planner, rule) : Strings();
  if (!order) return;

  ColumnChange change{.rule = rule, .columns = InOrderOf(before, *order), .must_cure = shifted};
  if (shifted) OrderStructFields(change.columns, planner.scanned);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].name != change.columns[i].name) change.distrusted.push_back(before[i].name);
  }
  change.summary = shifted ? "put the columns in the files' order" : "number the columns from 0";
  const bool is_recorded = std::ranges::any_of(planner.batches, &FileBatch::is_recorded);
  change.evidence =
      order->empty() ? Proved("the column order does not change")
      : planner.context.options.file_columns.empty()
          ? Proved(is_recorded ? "the files were written while the table's columns were in this order"
                               : "every file is in this order, by its column names or the values of all its rows")
          : Stated("--file-columns gives this order, and no file contradicts it");
  const std::size_t steps = planner.steps.size();
  if (const Status taken = ProposeColumns(planner, change); !taken) return planner.Decline(rule, taken.error().message);
  if (!change.distrusted.empty() && planner.steps.size() > steps)
    planner.Caution(
        "INSERT fills columns by position. A job that was changed to match the current order must be changed back "
        "before it runs again.");
}

}  // namespace hivemend
