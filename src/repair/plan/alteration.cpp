#include "repair/plan/alteration.h"

#include <algorithm>

#include "repair/plan/column_steps.h"
#include "sql/variables.h"
#include "whatif/dependents.h"

namespace hivemend {
namespace {

Status CheckAlteration(const Statement& statement) {
  if (const auto* error = statement.If<SyntaxError>()) return Invalid("{}", error->message);
  if (!statement.unresolved.empty()) return Invalid("{}", NeedsValue(statement.unresolved));
  const auto* alter = statement.If<AlterTable>();
  if (alter == nullptr || !alter->ChangesColumns() || statement.has_template_logic)
    return Invalid("`plan alter` takes only ALTER TABLE with ADD COLUMNS, CHANGE COLUMN and REPLACE COLUMNS");
  if (!alter->partition.empty() || alter->says_restrict)
    return Invalid(
        "`plan alter` always changes the table and its partitions together, so it takes neither PARTITION nor "
        "RESTRICT");
  return {};
}

/// Runs the statements on the draft's table as Hive would, to learn the list that they leave.
class AlterationTrial {
 public:
  explicit AlterationTrial(TablePlanner& planner)
      : planner_(planner), shapes_([](const std::string&) -> const Table* { return nullptr; }) {
    // The proof takes the place of Hive's guards, and the type check is the back end's.
    site_.Set({"hive.exec.schema.evolution", "false"});
    site_.Set({"hive.metastore.disallow.incompatible.col.type.changes", "false"});
  }

  Status Run(const Statement& statement) {
    Draft& draft = planner_.draft;
    const Dependents dependents(draft.simulated(), planner_.context.lineage, statement, "");
    const ScriptRunner runner{&EngineNamed("hive-2.3"), site_, {{"hive.exec.schema.evolution", "false"}}};
    StatementEffects effects;
    Execution run{draft.simulated(), runner, shapes_, effects, [](SimulatedTable&, const std::optional<Strings>&) {}};
    AlterTable alter = *statement.If<AlterTable>();
    alter.cascade = false;
    if (const Status ran = AlterColumns(run, draft.subject(), alter); !ran)
      return Within("Hive refuses it", ran.error());
    for (auto& [first, now] : names) {
      if (run.renames.contains(now)) now = Lower(run.renames.at(now));
    }
    for (const StatementEffects::BrokenView& broken : dependents.BrokenViews()) broken_views.push_back(broken);
    for (const Finding& finding : dependents.BrokenInserts())
      cautions.push_back(fmt::format("Afterwards, {}.", finding.message));
    return {};
  }

  Renames names;  ///< What each of the first columns is called now.
  std::vector<StatementEffects::BrokenView> broken_views;
  Strings cautions;

 private:
  TablePlanner& planner_;
  Settings site_;
  ShapeResolver shapes_;
};

Status ProposeAlterations(TablePlanner& planner, const TableAlterations& alterations) {
  HM_TRY(CheckColumnsAreOurs(planner, false));
  SimulatedTable kept = planner.draft.subject();
  const Table before = kept.table;
  AlterationTrial trial(planner);
  for (const Field& column : before.columns()) trial.names[Lower(column.name)] = Lower(column.name);
  Status ran;
  for (const Statement* statement : alterations.statements) ran = ran.and_then([&] { return trial.Run(*statement); });
  std::erase_if(trial.broken_views, [&](const auto& broken) {
    return !IsBroken(planner.draft.simulated(), planner.context.lineage, broken);
  });
  const std::shared_ptr<const ColumnList> after = planner.draft.table().storage->columns;
  planner.draft.subject() = std::move(kept);
  HM_TRY(ran);
  if (!trial.broken_views.empty())
    return Invalid("the view {} reads {}, which the change would remove; change the view first",
                   trial.broken_views[0].view, trial.broken_views[0].column);

  const std::size_t count = before.columns().size();
  const bool appends =
      after->fields.size() >= count &&
      SameFields(before.columns(), {after->fields.begin(), after->fields.begin() + static_cast<std::ptrdiff_t>(count)});
  Evidence evidence =
      Proved("the chosen engines still read every file as well as they do now, and every value fits its column");
  if (const std::string incomplete = planner.IncompleteScanReason(); !incomplete.empty()) {
    const bool lists_agree = std::ranges::all_of(planner.scanned.storages, [&](const auto& storage) {
      return SameFields(storage->columns->fields, before.columns());
    });
    if (!appends || !lists_agree) return Invalid("{}", incomplete);
    if (planner.scanned.depth > Depth::kMetastore)
      return Invalid("{}; --depth metastore adds columns at the end without reading the files", incomplete);
    evidence = Stated("with --depth metastore you confirm that no file has more fields than the table has columns");
  }
  const Strings invalidated = ColumnsInvalidated(before.storage->columns->records, after->records);
  if (before.storage->buckets > 0 && std::ranges::any_of(invalidated, [&](const std::string& name) {
        return !FindField(after->fields, name) || Contains(before.storage->bucket_columns, name);
      }))
    return Invalid("the table is bucketed, and a column that it is bucketed or sorted by must keep its name and type");
  std::erase_if(trial.names, [](const auto& each) { return each.first == each.second; });
  HM_TRY(ProposeColumns(planner, {.summary = appends && after->fields.size() > count ? "add columns at the end"
                                                                                     : "change the table's columns",
                                  .evidence = evidence,
                                  .columns = after->records,
                                  .renames = trial.names}));
  for (const std::string& caution : trial.cautions) planner.Caution(caution);
  return {};
}

}  // namespace

Result<std::vector<TableAlterations>> AlterationsIn(const std::vector<ParsedScript>& scripts) {
  std::vector<TableAlterations> tables;
  for (const ParsedScript& parsed : scripts) {
    for (const std::shared_ptr<const Statement>& statement : parsed.statements) {
      if (statement->If<Use>() != nullptr) continue;
      if (const Status taken = CheckAlteration(*statement); !taken)
        return Within(fmt::format("{}:{}", parsed.script.name(), parsed.script.PlaceOf(statement->at).line),
                      taken.error());
      const std::string name = statement->If<AlterTable>()->table.FullName();
      const auto known = std::ranges::find(tables, name, &TableAlterations::table);
      (known == tables.end() ? tables.emplace_back(name) : *known).statements.push_back(statement.get());
    }
  }
  if (tables.empty()) return Invalid("give -e with an ALTER TABLE statement, or a script's file");
  return tables;
}

void PlanAlterations(TablePlanner& planner, const TableAlterations& alterations) {
  if (const Status taken = ProposeAlterations(planner, alterations); !taken) planner.Decline("", taken.error().message);
}

}  // namespace hivemend
