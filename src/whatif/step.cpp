#include "whatif/step.h"

#include <algorithm>

#include "sql/parsed_script.h"
#include "sql/variables.h"
#include "whatif/dependents.h"
#include "whatif/table_watch.h"

namespace hivemend {
namespace {

Status Run(Execution& run, const Use& use) {
  if (run.simulated.databases.contains(use.database)) return {};
  return Fail(ErrorKind::kAbsent, "there is no database {}", use.database);
}

bool NeedsModel(const Statement& statement) {
  return !TargetsOf(statement).empty() || statement.If<Use>() != nullptr || statement.If<CreateDatabase>() != nullptr ||
         statement.If<DropDatabase>() != nullptr;
}

Status Execute(Execution& run, const Statement& statement) {
  if (run.runner.ddl().is_athenas) HM_TRY(CheckAthenaRuns(run, statement));
  return std::visit(
      [&](const auto& body) -> Status {
        if constexpr (requires { Run(run, body); }) return Run(run, body);
        return {};
      },
      statement.body);
}

class StatementStep {
 public:
  StatementStep(const StepContext& context, const Statement& statement, const Script& script)
      : context_(context),
        statement_(statement),
        script_(script),
        tables_([this](const std::string& name) { return TableAsRun(name); }),
        shapes_(tables_) {}

  StepOutcome Take() && {
    if (const auto* error = statement_.If<SyntaxError>()) {
      outcome_.effects.syntax_error = error;
      JudgeText();
      return std::move(outcome_);
    }
    if (!NeedsModel(statement_)) return {};
    context_.simulated == nullptr ? JudgeText() : RunOn(*context_.simulated);
    return std::move(outcome_);
  }

 private:
  /// Of its own tables Spark has its own list of columns.
  const Table* TableAsRun(const std::string& name) {
    if (context_.simulated == nullptr || statement_.has_template_logic || context_.doubts.MayHaveChanged(name))
      return nullptr;
    const Table* table = context_.simulated->Lookup(name);
    if (table == nullptr || !context_.runner.IsSpark() || SparkProvider(*table).empty()) return table;
    StorageDescriptor storage = *table->storage;
    storage.columns = ColumnList::From(RecordsOf(ColumnsInSpark(context_.runner, *table)));
    Table& seen = seen_by_spark_.emplace_back(*table);
    seen.storage = std::make_shared<StorageDescriptor>(std::move(storage));
    return &seen;
  }

  void JudgeText() {
    const RuleOptions options = context_.options_for(FirstTargetOf(statement_));
    outcome_.of_text = CheckStatement(context_.rules, {statement_, script_, tables_, shapes_, outcome_.effects, options,
                                                       *context_.runner.engine, context_.are_tables_certain});
  }

  void Watch(SimulatedTable& subject, std::optional<Strings> only, bool is_new) {
    watches_.emplace_back(*context_.simulated, subject, std::move(only), context_.rules,
                          context_.options_for(subject.table.FullName()), is_new);
  }

  Status CheckValuesAreKnown() const {
    if (statement_.has_template_logic)
      return Unsupported("the statement has template logic, so it was only linted; render the template first");
    // Among the scripts themselves, a placeholder names a database or a table as well as its value would.
    const bool is_name =
        Join(TablesNamedBy(statement_), " ").contains(statement_.unresolved) || TargetsOf(statement_).empty();
    if (statement_.unresolved.empty() || statement_.is_dbt_model || (!context_.has_metastore && is_name)) return {};
    return Unsupported("{}", NeedsValue(statement_.unresolved));
  }

  /// Why the engine might not refuse it after all; empty if it would.
  std::string DoubtAbout(const Error& error) const {
    const Doubts& doubts = context_.doubts;
    std::string earlier = error.message + "; but an earlier statement, which could not be followed, may change that";
    const bool is_absent = error.kind == ErrorKind::kAbsent;
    const bool defines = statement_.If<CreateTable>() != nullptr || statement_.If<CreateView>() != nullptr;
    if (const auto* use = statement_.If<Use>()) return doubts.MayHaveMade(use->database) ? earlier : "";
    Strings names = TablesNamedBy(statement_);
    std::ranges::stable_partition(names, [&](const std::string& name) { return !context_.simulated->Exists(name); });
    for (const std::string& name : names) {
      const auto [database, own_name] = SplitTableName(name);
      if (context_.simulated->Exists(name)) {
        if (doubts.MayHaveChanged(name) ||
            (is_absent && statement_.If<AlterTable>() != nullptr && doubts.MayHaveAddedPartitions(name)))
          return earlier;
      } else if (is_absent && !context_.simulated->databases.contains(database) &&
                 (database.contains('.') || doubts.MayHaveMade(database))) {
        return database.contains('.') ? name + " is in another catalog than the metastore's" : earlier;
      } else if (is_absent && !(defines && name == FirstTargetOf(statement_))) {
        if (const std::string_view unknown = FindPlaceholder(own_name); !unknown.empty()) return NeedsValue(unknown);
        if (!context_.has_metastore)
          return fmt::format("no script creates {}, or several do with different columns", name);
        if (doubts.MayHaveMade(name) || statement_.is_dbt_model) return earlier;
      }
    }
    return "";
  }

  /// Notes a failure as a refusal, or as unknown.
  bool Accepts(const Status& status) {
    if (status) return true;
    const Error& error = status.error();
    const bool is_refusal = error.kind == ErrorKind::kInvalid || error.kind == ErrorKind::kAbsent;
    outcome_.unknown = is_refusal ? DoubtAbout(error) : error.message;
    outcome_.effects = {.refusal = outcome_.unknown.empty() ? error.message : ""};
    return false;
  }

  void RunOn(SimulatedCatalog& simulated) {
    const Dependents dependents(simulated, context_.lineage, statement_, script_.name());
    Execution run{
        simulated, context_.runner, shapes_, outcome_.effects,
        [&](SimulatedTable& subject, std::optional<Strings> only) { Watch(subject, std::move(only), false); }};
    if (!Accepts(CheckValuesAreKnown())) return JudgeText();
    // What it writes is judged even if what it reads is not known.
    Accepts(CheckSources(run, statement_));
    if (statement_.is_dbt_model) outcome_.unknown.clear();
    if (!outcome_.effects.refusal.empty() || statement_.is_dbt_model || !Accepts(Execute(run, statement_)))
      return JudgeText();
    outcome_.effects.ran = true;
    if (outcome_.unknown.empty()) outcome_.unknown = outcome_.effects.unjudged;
    outcome_.effects.broken_views = dependents.BrokenViews();
    outcome_.created = run.created;
    outcome_.written_partitions = std::move(run.written_partitions);
    if (run.created != nullptr) Watch(*run.created, std::nullopt, true);
    JudgeText();
    for (TableWatch& watch : watches_) {
      outcome_.watched.push_back(&watch.subject());
      for (Finding& finding : watch.Finish(statement_, script_, run.renames, outcome_.of_text))
        outcome_.of_tables.emplace_back(&watch.subject(), std::move(finding));
    }
    for (Finding& finding : dependents.BrokenInserts()) {
      finding.place = script_.PlaceOf(statement_.ActionAt());
      if (std::ranges::contains(context_.rules, finding.rule, &Rule::name))
        outcome_.of_text.push_back(std::move(finding));
    }
  }

  const StepContext& context_;
  const Statement& statement_;
  const Script& script_;
  std::deque<Table> seen_by_spark_;
  TableLookup tables_;
  ShapeResolver shapes_;
  std::vector<TableWatch> watches_;
  StepOutcome outcome_;
};

}  // namespace

StepOutcome RunStep(const StepContext& context, const Statement& statement, const Script& script) {
  return StatementStep(context, statement, script).Take();
}

}  // namespace hivemend
