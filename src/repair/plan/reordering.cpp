#include "repair/plan/reordering.h"

#include <algorithm>

#include "base/wording.h"
#include "repair/plan/rewriting.h"
#include "repair/plan/shadow_sql.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

ColumnChange InWantedOrder(const Table& table, const Strings& order) {
  ColumnChange change{.summary = "put the columns in the new order",
                      .evidence = Proved("every chosen engine then reads every partition correctly")};
  for (const std::string& name : order) {
    change.columns.push_back(table.storage->columns->records.at(FindField(table.columns(), name).value_or(0)));
    change.columns.back().index = std::ssize(change.columns) - 1;
  }
  return change;
}

bool IsInWantedOrder(const Table& table, const Strings& order) {
  return std::ranges::equal(NamesOf(table.columns()), order, EqualsIgnoringCase);
}

/// Names an engine and a partition; empty if all read rightly.
std::string FirstHarm(const SimulationResult& result) {
  for (const auto& [partition, harm] : result.harms) {
    if (const std::string what = Worsening(Harm(), *harm); !what.empty()) return InPartition(partition) + what;
  }
  return "";
}

void WarnOfDependents(TablePlanner& planner) {
  Strings views;
  Strings writers;
  for (const Consumer& consumer : planner.context.lineage.ConsumersOf(planner.planned.name)) {
    if (consumer.kind == "view") views.push_back(consumer.name);
  }
  for (const Flow* flow : planner.context.lineage.WritersOf(planner.planned.name))
    writers.push_back(fmt::format("{}:{}", flow->place.file, flow->place.line));
  planner.Caution(
      fmt::format("INSERT, insertInto and text loads match columns by position, as do the readers of SELECT *. Change "
                  "every such writer before it runs again{}.",
                  writers.empty() ? "; --sql-dir finds them" : ": " + Listed(writers, 20)));
  if (!views.empty())
    planner.Caution(fmt::format("{} {} on it, and {} the current order.", Listed(views, 20),
                                Agree(views, "is a view", "are views"), Agree(views, "keeps", "keep")));
}

Status ReorderByView(TablePlanner& planner, const Reorder& order) {
  const Table& table = planner.scanned.table;
  if (planner.scanned.kind == TableKind::kSparkOnly) return Invalid("the table's columns are only in Spark's schema");
  if (table.database.starts_with('@')) return Invalid("a view's text cannot name a catalog");
  std::vector<ColumnRecord> columns = InWantedOrder(table, order.columns).columns;
  columns.append_range(table.partition_keys->records);
  Strings selected;
  for (ColumnRecord& column : columns) {
    column.index = std::ssize(selected);
    selected.push_back(HiveName(table.name) + "." + HiveName(column.name));
  }
  const std::string text = fmt::format("SELECT {} FROM {}", Join(selected, ", "), HiveName(table));
  const std::string name = order.view_name.empty() ? table.FullName() + "_reordered" : order.view_name;
  if (const TableOutline* taken = planner.context.scan.warehouse.Named(name)) {
    HM_ASSIGN(const Table existing, planner.context.scan.warehouse.catalog().ReadTable(*taken));
    return existing.view_text == text ? Status() : Invalid("{} exists; give --view-name with another", name);
  }
  HM_TRY(planner.Propose({{.type = &step_type::kCreateTable,
                           .summary = "create the view " + name,
                           .evidence = Proved("the table and its files stay as they are"),
                           .changes = {{.items = {""},
                                        .after = {{state::kExists, "true"},
                                                  {state::kType, "VIRTUAL_VIEW"},
                                                  {state::kColumns, ColumnsField(columns)},
                                                  {state::kViewText, text}}}},
                           .subject = name}}));
  planner.Caution("The view has the table's owner and no grants. Trino reads it only with hive.hive-views.enabled.");
  if (const std::string harm = FirstHarm(planner.current); !harm.empty())
    planner.Caution(fmt::format("The view inherits the table's faults: {}.", harm));
  return {};
}

Status ReorderByMetadata(TablePlanner& planner, const Reorder& order) {
  HM_TRY(CheckColumnsAreOurs(planner));
  const ColumnChange change = InWantedOrder(planner.scanned.table, order.columns);
  SimulatedTable kept = planner.draft.subject();
  HM_ASSIGN(planner.draft.subject().table, WithColumns(kept.table, change.columns));
  Cascade(planner.draft.subject());
  const std::string harm = FirstHarm(planner.draft.Examine());
  planner.draft.subject() = std::move(kept);
  if (!harm.empty()) return Invalid("afterwards, {}", harm);
  HM_TRY(ProposeColumns(planner, change));
  return planner.declined.empty() ? Status() : Invalid("{}", planner.declined[0].reason);
}

/// Hive can copy any table that it reads rightly, whatever its format.
bool HiveCanCopy(const TablePlanner& planner) {
  return planner.scanned.kind == TableKind::kAcid ||
         (planner.current.harms.empty() && planner.doubts().empty() && planner.IncompleteScanReason().empty() &&
          !planner.Wants("orc-decimal-lost") && CheckColumnsAreOurs(planner));
}

Status ReorderByRewrite(TablePlanner& planner, const Reorder& order) {
  const TableFacts& facts = planner.scanned;
  RewriteRequest request{.change = InWantedOrder(facts.table, order.columns), .takes_all = true};
  const bool stays = IsInWantedOrder(facts.table, order.columns);
  if (planner.context.options.as_hiveql && HiveCanCopy(planner))
    return stays ? Status() : ProposeShadowSql(planner, request.change, {});
  if (facts.kind == TableKind::kAcid)
    return Invalid("only Hive can rewrite an ACID table; --emit sql gives the script");
  HM_TRY(CheckColumnsAreOurs(planner));
  if (planner.Wants("orc-decimal-lost"))
    return Invalid("its files have lost decimals; repair that first: hivemend plan repair {}",
                   ShellQuoted(facts.table.FullName()));
  std::set<std::string> names;
  for (const PartitionFacts& partition : stays ? std::span<const PartitionFacts>() : facts.partitions)
    names.insert(partition.name);
  for (const FileBatch& batch : planner.batches) {
    if (!IsRewritable(batch.layout->format))
      return Invalid("only Parquet, ORC and delimited text are rewritten, and it has {}; --emit sql has Hive do it",
                     NameOf(batch.layout->format));
    if (!stays ||
        !RewriteOfBatch(planner, batch, facts.table.columns(), planner.context.options.wishes).ChangesAnything())
      continue;
    for (const std::uint32_t partition : batch.partitions) names.insert(facts.partitions[partition].name);
  }
  request.partitions.assign_range(names);
  if (facts.Totals().files == 0 || names.empty()) return ProposeColumns(planner, request.change);
  return ProposeRewrite(planner, request);
}

std::string CostOf(Via via, const TablePlanner& planner) {
  const TableFacts& facts = planner.scanned;
  if (planner.steps.empty()) return "nothing is left to do";
  if (via == Via::kView) return "no file and no writer changes, but readers must use another name";
  const Tally all{facts.Totals().files, facts.Totals().bytes};
  const bool copies = planner.planned.rewrite || planner.steps[0].type == &step_type::kRunSql;
  if (copies)
    return fmt::format(
        "copies {}, takes as much space again until the old ones go, and is offline for the cut-over; correct in any "
        "engine",
        (planner.planned.rewrite ? planner.planned.rewrite->tally : all).Words());
  return fmt::format("changes the columns of the table{} and no file{}; correct only in the chosen engines",
                     facts.table.IsPartitioned() ? " and " + Count(facts.partitions.size(), "partition") : "",
                     planner.planned.offline.empty() ? "" : ", offline");
}

}  // namespace

std::unique_ptr<TablePlanner> PlanReordering(const PlanContext& context, const TableFacts& facts,
                                             const Reorder& order) {
  using Method = std::tuple<Via, const char*, Status (*)(TablePlanner&, const Reorder&)>;
  const Via wanted = context.options.via.value_or(Via::kRewrite);
  std::unique_ptr<TablePlanner> chosen;
  Strings costs;
  for (const auto& [via, name, plan] :
       {Method{Via::kRewrite, "rewrite", ReorderByRewrite}, Method{Via::kMetadata, "metadata", ReorderByMetadata},
        Method{Via::kView, "view", ReorderByView}}) {
    auto planner = std::make_unique<TablePlanner>(context, facts);
    const Status planned = facts.table.problem.empty() ? plan(*planner, order) : Invalid("{}", facts.table.problem);
    costs.push_back(fmt::format("--via {}{}: {}", name, planned && via == Via::kRewrite ? " (recommended)" : "",
                                planned ? CostOf(via, *planner) : "refused: " + planned.error().message));
    if (!planned) {
      planner->steps.clear();
      planner->declined = {{planner->planned.name, "", planned.error().message}};
    } else if (via != Via::kView && !IsInWantedOrder(facts.table, order.columns)) {
      WarnOfDependents(*planner);
    }
    if (via == wanted) chosen = std::move(planner);
  }
  Strings& details = chosen->declined.empty() ? chosen->planned.details : chosen->declined[0].details;
  details.insert_range(details.begin(), costs);
  return chosen;
}

}  // namespace hivemend
