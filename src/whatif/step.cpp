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
  if (!statement.unresolved.empty()) return Unsupported("{}", NeedsValue(statement.unresolved));
  if (statement.has_template_logic)
    return Unsupported("the statement has template logic, so it was only linted; render the template first");
  HM_TRY(CheckSources(run, statement));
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
    if (!NeedsModel(statement_)) return {};
    context_.simulated == nullptr ? JudgeText() : RunOn(*context_.simulated);
    return std::move(outcome_);
  }

 private:
  /// Of its own tables Spark has its own list of columns.
  const Table* TableAsRun(const std::string& name) {
    if (context_.simulated == nullptr || statement_.has_template_logic) return nullptr;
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

  void RunOn(SimulatedCatalog& simulated) {
    const Dependents dependents(simulated, context_.lineage, statement_, script_.name());
    Execution run{
        simulated, context_.runner, shapes_, outcome_.effects,
        [&](SimulatedTable& subject, std::optional<Strings> only) { Watch(subject, std::move(only), false); }};
    if (const Status ran = Execute(run, statement_); !ran) {
      const Error& error = ran.error();
      const bool refused =
          error.kind == ErrorKind::kInvalid || (error.kind == ErrorKind::kAbsent && !context_.lost_track);
      outcome_.effects = {};
      (refused ? outcome_.effects.refusal : outcome_.unknown) = error.message;
      if (error.kind == ErrorKind::kAbsent && !refused)
        outcome_.unknown += "; but an earlier statement, which could not be followed, may change that";
      return JudgeText();
    }
    outcome_.effects.ran = true;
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
