#include "repair/plan/cutover_steps.h"

#include <algorithm>

#include "base/unicode.h"
#include "base/wording.h"
#include "model/shown_parameters.h"
#include "repair/plan/file_tree.h"
#include "repair/plan/switch_steps.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

PartitionsByList ListsToChange(const TablePlanner& planner, const ColumnChange& change, const Strings& partitions) {
  const std::string wanted = ColumnsField(change.columns);
  const bool table_changes = wanted != ColumnsField(planner.draft.table().storage->columns->records);
  std::map<const ColumnList*, bool> differs;
  PartitionsByList lists;
  for (const Partition& partition : planner.draft.subject().partitions) {
    const ColumnList* list = partition.storage->columns.get();
    if (!differs.contains(list)) differs[list] = ColumnsField(list->records) != wanted;
    if (table_changes || (differs[list] && std::ranges::binary_search(partitions, partition.name)))
      lists[list].push_back(partition.name);
  }
  return lists;
}

/// The table as it was, over the old files. It has none of the parameters by which a server would drop or add anything.
State BackupState(const Table& table, const Rewrite& rewrite) {
  State backup = StateOf(table);
  std::erase_if(backup, [](const auto& each) {
    const std::string& field = each.first;
    if (!MayBeShown(field, each.second)) return true;
    if (field.starts_with(state::kParameter))
      return !BearsOnReading(field) &&
             !Contains({"parameter:bucketing_version", "parameter:spark.sql.partitionProvider",
                        "parameter:spark.sql.create.version"},
                       field);
    return Contains({state::kCreated, state::kOwner, state::kBuckets, state::kInputFormat, state::kSerde}, field);
  });
  backup[state::kType] = "EXTERNAL_TABLE";
  backup[state::kLocation] = rewrite.BackupOf(rewrite.root);
  if (backup.contains(state::kPath)) backup[state::kPath] = backup[state::kLocation];
  backup["parameter:EXTERNAL"] = "TRUE";
  backup["parameter:discover.partitions"] = "false";
  backup[state::kParameter + std::string(kBackupOf)] = table.FullName();
  return backup;
}

std::string BackupObjection(const TablePlanner& planner, const State& state) {
  const Table& table = planner.draft.table();
  const std::vector<Database>& databases = planner.context.scan.warehouse.databases();
  const auto database = std::ranges::find(databases, table.database, &Database::name);
  const Table backup{.type = state.at(state::kType), .location = state.at(state::kLocation)};
  return database == databases.end() ? "" : planner.context.limits.LocationObjection(backup, *database);
}

void AddBackupSteps(TablePlanner& planner, Rewrite& rewrite, const std::string& rule, std::vector<PlanStep>& steps) {
  const Table& table = planner.draft.table();
  const State backup = BackupState(table, rewrite);

  if (!planner.context.options.makes_backup_table) return;
  if (const std::string objection = BackupObjection(planner, backup); !objection.empty())
    return planner.Caution(
        fmt::format("No backup table is created over the old files, because for this server {}. --quarantine can put "
                    "them elsewhere.",
                    objection));
  rewrite.backup_table = NameBeside(planner, "backup_" + ReplaceAll(Timestamp{Now()}.Day().ToString(), "-", ""));
  steps.push_back({.type = &step_type::kCreateTable,
                   .rule = rule,
                   .summary = fmt::format("keep the old files as the table {}", rewrite.backup_table),
                   .evidence = Proved("the backup table is external, and `purge` or `undo` drops it"),
                   .changes = {{.items = {""}, .after = backup}},
                   .subject = rewrite.backup_table});
  if (table.IsPartitioned())
    steps.push_back({.type = &step_type::kAddPartitions,
                     .rule = rule,
                     .summary = "add each partition that had files to the backup table",
                     .evidence = Proved("those partitions keep their old columns"),
                     .changes = {{.items = rewrite.partitions, .after = {{state::kExists, "true"}}}},
                     .subject = rewrite.backup_table});
  planner.Caution(
      fmt::format("{} gets no grants, and no Ranger or Sentry policy that names the table.", rewrite.backup_table));
}

/// The statistics of a column that an engine misread may be another's.
std::vector<PlanStep> StatisticsToDrop(const TablePlanner& planner, const ColumnChange& change,
                                       const Rewrite& rewrite) {
  std::vector<PlanStep> steps = StatisticsSteps(planner, change, ListsToChange(planner, change, rewrite.partitions));
  Strings misread = rewrite.partitions;
  std::erase_if(misread, [&](const std::string& name) {
    return planner.current.HarmIn(name).of_columns.empty() && rewrite.wishes.fills.empty();
  });
  steps.push_back(StatisticsStep(change.rule, std::move(misread), NamesOf(planner.draft.table().columns()),
                                 Proved("the statistics may have been computed from other values")));
  return steps;
}

}  // namespace

Result<std::vector<PlanStep>> ColumnSteps(const TablePlanner& planner, const ColumnChange& change,
                                          const Strings& partitions) {
  const Table& before = planner.draft.table();
  HM_ASSIGN(const Table after, WithColumns(before, change.columns));
  return std::vector{CascadeStep(change, ListsToChange(planner, change, partitions)),
                     TableStep(before, WithReorderedMark(planner, change.renames, after), change.rule, change.summary,
                               change.evidence)};
}

Status ProposeCutover(TablePlanner& planner, const ColumnChange& change) {
  if (!planner.planned.rewrite) return {};
  Rewrite& rewrite = *planner.planned.rewrite;
  const auto of_each = [&](const StepType* type, std::string summary, Evidence evidence) {
    return PlanStep{.type = type,
                    .rule = change.rule,
                    .summary = std::move(summary),
                    .evidence = std::move(evidence),
                    .changes = {{rewrite.partitions}}};
  };
  const State mark{{state::kInCutover, std::string(BaseName(rewrite.place))}};
  std::vector<PlanStep> steps{
      of_each(&step_type::kRewriteFiles,
              fmt::format(rewrite.only_merges ? fmt::runtime("merge {} into new files, and verify those")
                                              : fmt::runtime("write and verify a new copy of {}"),
                          rewrite.tally.Words()),
              Proved("no engine reads the copies yet, and each copy must have the row count and column checksums of "
                     "its original")),
      {.type = &step_type::kAlterTable,
       .rule = change.rule,
       .summary = "mark the table as being in a cut-over",
       .evidence = Proved("the mark stops other plans while the table has both old and new files"),
       .changes = {{.items = {""}, .after = mark}}}};
  if (!rewrite.only_merges) steps.append_range(StatisticsToDrop(planner, change, rewrite));
  steps.push_back(of_each(&step_type::kReplaceFiles,
                          "replace each file with its copy, and move the original into quarantine",
                          Proved("file names, owners and permissions are kept, and the step stops if a file has "
                                 "changed since it was copied")));
  if (rewrite.compaction)
    steps.push_back(
        of_each(&step_type::kRetireFiles, "move the other files that were merged into quarantine",
                Proved("their rows are in the merged files by then, and the step stops if one has changed since")));
  const std::vector<PlanStep> no_columns{CascadeStep(change, {}),
                                         {.type = &step_type::kAlterTable, .rule = change.rule}};
  HM_ASSIGN(const std::vector<PlanStep> of_columns,
            rewrite.only_merges ? no_columns : ColumnSteps(planner, change, rewrite.partitions));
  steps.append_range(of_columns);
  PlanStep& closing = steps.back();
  if (closing.changes.empty()) {
    closing.changes.push_back({{""}});
    closing.summary = "remove the cut-over mark from the table";
    closing.evidence = Proved("every file has been replaced by then");
  }
  closing.changes[0].before.insert_range(mark);
  closing.changes[0].unset.emplace_back(state::kInCutover);
  if (const std::vector<StatedOrder>& stated = planner.context.options.stated_orders; !stated.empty()) {
    const std::string field = state::kParameter + std::string(kRewrittenFrom);
    closing.changes[0].before.insert_range(Patched({}, {field}, StateOf(planner.draft.table())));
    closing.changes[0].after[field] = WithSpent(planner.draft.table(), stated);
  }
  const std::string why_paused = WhySwitchNeedsPause(planner, rewrite);
  const std::vector<PlanStep> online =
      why_paused.empty() ? SwitchSteps(planner, rewrite, of_columns[0], closing) : std::vector<PlanStep>();
  steps.push_back(of_each(&step_type::kWriteStatistics, "update the statistics for rows, files and bytes",
                          Proved("the counts come from the verified copies")));
  AddBackupSteps(planner, rewrite, change.rule, steps);
  for (PlanStep& step : online.empty() ? std::span<PlanStep>() : std::span(steps).subspan(1)) {
    if (step.type != &step_type::kResetStatistics) step.cutover = Cutover::kOffline;
  }
  const std::string earlier = std::exchange(planner.planned.offline, kOldAndNewFiles);
  const std::size_t first = planner.steps.size();
  HM_TRY(planner.Propose(std::move(steps)));
  // Nothing of the table changes until every copy is verified.
  const auto copying = planner.steps.begin() + static_cast<std::ptrdiff_t>(first);
  std::ranges::rotate(planner.steps.begin(), copying, copying + 1);
  planner.planned.details.push_back(fmt::format("{}the old files stay in {}", online.empty() ? "" : "with --offline, ",
                                                rewrite.BackupOf(rewrite.root)));
  if (online.empty()) {
    planner.planned.details.push_back("it cannot be switched without a pause: " + why_paused);
    planner.Caution(
        "The files keep their names, so refresh what caches them: Spark sessions, Impala, and any file cache.");
  } else {
    planner.planned.offline = earlier;
    planner.steps.insert(planner.steps.begin() + 1, online[0]);
    planner.steps.append_range(std::span(online).subspan(1));
    for (const std::string& caution : SwitchCautions(rewrite)) planner.Caution(caution);
  }
  if (const std::string caution = CopyCaution(planner.context.scan.warehouse, rewrite.root); !caution.empty())
    planner.Caution(caution);
  return {};
}

std::string NameBeside(const TablePlanner& planner, std::string_view ending) {
  constexpr std::size_t kLongestStem = 100;
  const Table& table = planner.scanned.table;
  const std::string stem = fmt::format("{}.{}_{}", table.database, FirstCharacters(table.name, kLongestStem), ending);
  std::string name = stem;
  for (int number = 2; planner.context.scan.warehouse.Named(name) != nullptr; ++number)
    name = fmt::format("{}_{}", stem, number);
  return name;
}

}  // namespace hivemend
