#include "repair/plan/column_steps.h"

#include <algorithm>

#include "base/hash.h"
#include "repair/plan/order_evidence.h"
#include "rules/analysis/intent.h"
#include "schema/spark_schema.h"

namespace hivemend {
namespace {

using Records = std::vector<ColumnRecord>;

bool SameListing(const ColumnList& a, const ColumnList& b, bool with_comments) {
  return SameFields(a.fields, b.fields) &&
         std::ranges::equal(a.records, b.records, [&](const ColumnRecord& one, const ColumnRecord& other) {
           return one.index == other.index && (!with_comments || one.comment == other.comment);
         });
}

class Cascader {
 public:
  Cascader(TablePlanner& planner, const ColumnChange& change, PlanStep of_table)
      : planner_(planner),
        change_(change),
        of_table_(std::move(of_table)),
        table_changes_(!of_table_.changes.empty()),
        wanted_(ColumnList::From(change.columns)) {}

  Status Run() {
    std::map<const ColumnList*, bool> is_stale;
    PartitionsByList stale;
    for (const Partition& partition : planner_.draft.subject().partitions) {
      const ColumnList* list = partition.storage->columns.get();
      if (!is_stale.contains(list)) {
        is_stale[list] = !SameListing(*list, *wanted_, table_changes_);
        kept_alive_.push_back(partition.storage->columns);
      }
      if (is_stale[list]) stale[list].push_back(partition.name);
    }
    SimulationResult cascaded = planner_.draft.Try({of_table_, CascadeStep(change_, stale)});
    if (change_.must_cure && cascaded.IsAnyMisbound()) {
      const auto harmed = std::ranges::find_if(cascaded.harms, [](const auto& each) { return each.second->misbound; });
      planner_.LeaveForRewrite(change_.rule,
                               fmt::format("even in the files' order, {}{}; only rewriting the files can fix that",
                                           InPartition(harmed->first), harmed->second->of_columns));
      return {};
    }
    for (auto& [list, names] : stale) LeaveOut(cascaded, *list, names);
    cascaded = {};
    if (!table_changes_) LeaveOutLosses(stale);
    std::vector<PlanStep> steps{of_table_, CascadeStep(change_, stale)};
    if (table_changes_ && steps[1].ItemCount() > 0 && !planner_.HarmInBetween(steps).empty() &&
        planner_.HarmInBetween({steps[1], steps[0]}).empty())
      std::swap(steps[0], steps[1]);
    steps.insert_range(steps.begin(), StatisticsSteps(planner_, change_, stale));
    HM_TRY(planner_.Propose(std::move(steps)));
    for (auto& [reason, names] : left_) {
      std::ranges::sort(names);
      planner_.LeaveForRewrite("partition-columns-stale", reason, std::move(names));
    }
    return {};
  }

 private:
  /// Those that are in step with the table follow it in any case: the proof then refuses the whole change, or none.
  void LeaveOut(const SimulationResult& cascaded, const ColumnList& list, Strings& names) {
    if (table_changes_ && SameFields(list.fields, planner_.draft.table().columns())) return;
    const bool reordered = !IsInOrder(IntendedSources(wanted_->fields, list.fields), list.fields.size());
    std::erase_if(names, [&](const std::string& name) {
      const Harm& harm = cascaded.HarmIn(name);
      const std::string worse =
          harm.of_columns.empty() ? Worsening(planner_.current.HarmIn(name), harm, change_.renames) : harm.of_columns;
      const auto facts = std::ranges::lower_bound(cascaded.facts.partitions, name, {}, &PartitionFacts::name);
      std::string reason;
      if (!worse.empty()) {
        reason = fmt::format("with the table's columns {}; {}the files need a rewrite", worse,
                             reordered ? "the partition's own columns record the files' column order, and " : "");
      } else if (planner_.doubts().contains(name)) {
        reason = planner_.doubts().at(name);
      } else if (reordered && facts->directory.presence != Presence::kPresent) {
        reason =
            "the directory is missing; if its files are restored, only the partition's own columns record their column "
            "order";
      }
      if (!reason.empty()) left_[reason].push_back(name);
      return !reason.empty();
    });
  }

  /// Only those that the model finds no fault with are read whole.
  void LeaveOutLosses(PartitionsByList& stale) {
    const Parameters losses = planner_.Losses(planner_.draft.Try({CascadeStep(change_, stale)}), {});
    for (auto& [list, names] : stale)
      std::erase_if(names, [&](const std::string& name) { return losses.contains(name); });
    Strings names;
    for (const auto& [name, loss] : losses) names.push_back(name);
    if (!losses.empty())
      left_[fmt::format("the table's column types would lose values, as in {}; widen the table's column",
                        losses.begin()->second)] = names;
  }

  TablePlanner& planner_;
  const ColumnChange& change_;
  PlanStep of_table_;
  bool table_changes_;
  std::shared_ptr<const ColumnList> wanted_;
  std::vector<std::shared_ptr<const ColumnList>> kept_alive_;
  std::map<std::string, Strings> left_;
};

Strings Invalidated(const ColumnChange& change, const Records& before) {
  Strings columns = ColumnsInvalidated(before, change.columns);
  for (const std::string& column : change.distrusted) AddOnce(columns, column);
  return columns;
}

}  // namespace

Result<Table> WithColumns(Table table, const Records& columns) {
  if (ColumnsField(columns) == ColumnsField(table.storage->columns->records)) return table;
  StorageDescriptor storage = *table.storage;
  storage.columns = ColumnList::From(columns);
  // A second list would now contradict the real one.
  for (Parameters* parameters : {&table.parameters, &storage.serde_parameters})
    std::erase_if(*parameters,
                  [](const auto& each) { return each.first == "columns" || each.first == "columns.types"; });
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  return WithFreshSparkSchema(std::move(table));
}

Table WithReorderedMark(const TablePlanner& planner, const Renames& renames, Table after) {
  const Table& before = planner.draft.table();
  if (std::ranges::any_of(planner.batches, &FileBatch::IsPositional) &&
      MovesColumns(before.columns(), after.columns(), renames))
    after.parameters[kReorderedMark] =
        fmt::format("{:016x}", Hash(ToString(after.columns()), Hash(Lookup(before.parameters, kReorderedMark))));
  return after;
}

PlanStep CascadeStep(const ColumnChange& change, const PartitionsByList& partitions) {
  PlanStep step{.type = &step_type::kAlterPartitions, .rule = change.rule};
  for (const auto& [list, names] : partitions) {
    if (!names.empty())
      step.changes.push_back(
          {names, {{state::kColumns, ColumnsField(list->records)}}, {{state::kColumns, ColumnsField(change.columns)}}});
  }
  std::ranges::sort(step.changes, {}, [](const Change& each) { return each.items[0]; });
  step.summary = fmt::format("give {} the table's columns", Count(step.ItemCount(), "partition"));
  step.evidence = Proved(
      "with the table's columns, the chosen engines read each file of these partitions at least as well as now, and no "
      "file's column order is recorded only in the old columns");
  return step;
}

std::vector<PlanStep> StatisticsSteps(const TablePlanner& planner, const ColumnChange& change,
                                      const PartitionsByList& cascading) {
  const std::string why =
      "the statistics describe another type, or may have been computed from another column's values";
  const Table& table = planner.draft.table();
  const Records& before = table.storage->columns->records;
  const Strings of_table = Invalidated(change, before);
  Strings of_partitions = of_table;
  Strings names;
  for (const auto& [list, partitions] : cascading) {
    const Strings columns = partitions.empty() ? Strings() : Invalidated(change, list->records);
    for (const std::string& column : columns) AddOnce(of_partitions, column);
    if (!columns.empty()) names.append_range(partitions);
  }
  if (!of_table.empty()) {
    names.clear();
    for (const Partition& partition : planner.draft.subject().partitions) names.push_back(partition.name);
    if (planner.context.limits.clears_partition_statistics) of_partitions = NamesOf(table.columns());
  }
  std::ranges::sort(names);
  return {StatisticsStep(change.rule, {""}, of_table, Proved(why)),
          StatisticsStep(change.rule, names, of_partitions, Proved(why))};
}

Status CheckColumnsAreOurs(const TablePlanner& planner, bool needs_files) {
  const TableFacts& facts = planner.scanned;
  if (facts.kind == TableKind::kSparkOnly)
    return Invalid("the table's columns are only in Spark's schema, and the metastore holds a placeholder");
  if (facts.kind == TableKind::kView) return Invalid("it is a view");
  const TableKind kind = facts.format_marks.empty() ? facts.kind : facts.format_marks.begin()->first;
  if (kind != TableKind::kPlain)
    return Invalid("it is a table of the kind {}, whose own engine must change its columns", NameOf(kind));
  if (!facts.avro_schema.empty())
    return Invalid("its columns come from its Avro schema, which must be changed instead");
  if (const std::string incomplete = planner.IncompleteScanReason(); needs_files && !incomplete.empty())
    return Invalid("{}", incomplete);
  if (StateOf(facts.table).contains(state::kInCutover)) return Invalid("{}", kCutoverUnfinished);
  if (facts.table.parameters.contains(kBackupOf))
    return Invalid("the table is the backup of a rewrite, so it is never changed");
  for (const FileBatch& batch : planner.batches) {
    if (!batch.contradiction.empty()) return Invalid("{}", batch.contradiction);
  }
  return {};
}

Status ProposeColumns(TablePlanner& planner, const ColumnChange& change) {
  const Table& before = planner.draft.table();
  HM_ASSIGN(Table after, WithColumns(before, change.columns));
  // Where the values prove the order, they also show any later check that the change was no fault.
  if (planner.GradeOfOrders() == Grade::kStated || planner.scanned.history)
    after = WithReorderedMark(planner, change.renames, std::move(after));
  PlanStep of_table = TableStep(before, after, change.rule, change.summary, change.evidence);
  of_table.renames = change.renames;
  if (!of_table.changes.empty() && !planner.context.scan.options.filter.empty())
    return Invalid(
        "the table's own columns would change, which must be proved on all of its partitions; plan it without "
        "--partition");
  return Cascader(planner, change, std::move(of_table)).Run();
}

Result<Table> WithFreshSparkSchema(Table table) {
  if (std::ranges::none_of(table.parameters, [](const auto& each) { return HoldsSparkSchema(each.first); }))
    return table;
  HM_ASSIGN(const Parameters fresh, SparkSchemaParameters(table));
  std::erase_if(table.parameters, [](const auto& each) { return HoldsSparkSchema(each.first); });
  table.parameters.insert_range(fresh);
  return table;
}

PlanStep StatisticsStep(std::string rule, Strings items, const Strings& columns, Evidence evidence) {
  PlanStep step{.type = &step_type::kResetStatistics,
                .rule = std::move(rule),
                .summary = fmt::format("drop the statistics of {} that {} may have", Listed(columns),
                                       items == Strings{""} ? "the table" : Count(items.size(), "partition")),
                .evidence = std::move(evidence)};
  if (columns.empty()) return step;
  Change& change = step.changes.emplace_back(std::move(items));
  for (const std::string& column : columns) change.unset.push_back(state::kStatistics + column);
  return step;
}

}  // namespace hivemend
