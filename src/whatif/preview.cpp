#include "whatif/preview.h"

#include <algorithm>

#include "base/hash.h"
#include "base/wording.h"
#include "model/location.h"
#include "rules/downstream.h"
#include "sql/variables.h"
#include "whatif/directives.h"
#include "whatif/repository.h"
#include "whatif/step.h"
#include "whatif/superseded_findings.h"
#include "whatif/table_state.h"

namespace hivemend {
namespace {

void AddLimits(const std::vector<ParsedScript>& scripts, Report& report) {
  std::map<ParsedScript::Limit, Strings> files;
  for (const ParsedScript& parsed : scripts) {
    files[parsed.limit].push_back(parsed.script.name());
    if (!parsed.unread.empty())
      report.not_checked.push_back({.reason = UnreadWords(parsed), .place = parsed.script.PlaceOf(parsed.unread[0])});
  }
  for (const auto& [limit, words] :
       {std::pair(ParsedScript::Limit::kOtherSystem, "left alone, as SQL for another system"),
        std::pair(ParsedScript::Limit::kOnlyReferences,
                  "read only for their ref and source, as dbt models that do not parse")}) {
    if (files.contains(limit))
      report.caveats.push_back(
          {"", fmt::format("{} {}: {}", Count(files[limit].size(), "file"), words, Listed(files[limit], 20))});
  }
}

class Previewer {
 public:
  Previewer(const PreviewSetup& setup, Lineage& lineage, Report& report)
      : setup_(setup), lineage_(lineage), report_(report) {
    if (setup.warehouse_view != nullptr) simulated_ = std::make_unique<SimulatedCatalog>(*setup.warehouse_view);
    std::ranges::copy_if(setup.rules, std::back_inserter(rules_),
                         [](const Rule* rule) { return !rule->traits.ignores_statements; });
  }

  void Read(const std::vector<ParsedScript>& scripts) {
    if (!setup_.has_metastore) repository_.emplace(scripts);
    std::vector<const ParsedScript*> order;
    order.reserve(scripts.size());
    for (const ParsedScript& script : scripts) order.push_back(&script);
    for (const ParsedScript* script : repository_ ? repository_->InOrder() : order) Read(*script);
    AddLimits(scripts, report_);
  }

  PreviewOutcome Finish() && {
    if (simulated_) Conclude();
    std::map<std::string, std::size_t> alike;
    for (std::size_t i = 0; i < findings_.size(); ++i) {
      Finding& finding = findings_[i];
      // The line is left out, so that an id outlives an edit above it, and so is the folder, which differs between
      // checkouts.
      const std::string key = finding.id + std::string(BaseName(finding.place.file));
      finding.id = fmt::format("{:016x}", Hash(fmt::format("{} {}", key, alike[key]++)));
      if (!stored_.contains(finding.table)) finding.command.clear();
      if (causes_[i]->Ignores(finding.rule)) {
        report_.ignored.push_back(
            {finding.rule, finding.table, finding.path, finding.message, "hivemend:ignore comments"});
      } else {
        report_.findings.push_back(std::move(finding));
      }
    }
    return std::move(outcome_);
  }

 private:
  void Read(const ParsedScript& parsed) {
    ScriptRunner runner{&EngineNamed(setup_.runner), setup_.site};
    bool is_engine_named = false;
    parsed.ForEach([&](const std::shared_ptr<const Statement>& statement, const Script& script) {
      report_.not_checked.append_range(FaultyDirectives(*statement, script));
      if (statement->starts_session) {
        runner.session.clear();
        runner.database = statement->session_database;
      }
      if (const std::string named = EngineNamedBy(*statement); !named.empty() && CheckRunner(named)) {
        runner.engine = &EngineNamed(named);
        is_engine_named = true;
      } else if (!is_engine_named && setup_.runners_of_clients.contains(statement->client)) {
        runner.engine = &EngineNamed(setup_.runners_of_clients.at(statement->client));
      }
      if (statement->at.end > 0) Take(statement, script, parsed, runner);
    });
  }

  /// Tells whether that is all there is to do with it.
  bool TakeSessionChange(const Statement& statement, const Script& script, ScriptRunner& runner) {
    if (const auto* use = statement.If<Use>()) runner.database = use->database;
    if (const auto* other = statement.If<Harmless>(); other != nullptr && other->gains_partitions)
      doubts_.AddUnknownPartitions(*other->gains_partitions);
    const auto* set = statement.If<SetSetting>();
    if (set == nullptr) return false;
    set->key.empty() ? runner.session.clear() : void(runner.session[set->key] = set->value);
    if (set->key == "hive.security.authorization.enabled" && Lower(set->value) == "true")
      Skip(statement, script.PlaceOf(statement.at), "privileges are not modelled, so later statements may be refused");
    return true;
  }

  void Take(const std::shared_ptr<const Statement>& statement, const Script& script, const ParsedScript& whole,
            ScriptRunner& runner) {
    ++outcome_.statements;
    if (const auto* error = statement->If<SyntaxError>()) {
      doubts_.AddSkipped(*statement);
      are_tables_certain_ = false;
      const bool is_reported =
          std::ranges::contains(rules_, "statement-refused", &Rule::name) && !statement->Ignores(kNotChecked);
      if (!error->is_invalid || !is_reported)
        return Skip(*statement, script.PlaceOf(error->at), "not understood: " + error->message);
    }
    if (TakeSessionChange(*statement, script, runner)) return;
    if (repository_) {
      if (statement->If<CreateDatabase>() != nullptr || statement->If<DropDatabase>() != nullptr) return;
      repository_->Prepare(*statement, whole, *simulated_);
    }
    const bool is_templated = statement->has_template_logic || statement->has_variable_beyond_values;
    StepOutcome step = RunStep({simulated_.get(), lineage_, rules_, setup_.options_for, runner, doubts_,
                                are_tables_certain_ && !is_templated && !repository_, setup_.has_metastore},
                               *statement, script);
    if (is_templated && statement->If<Insert>() == nullptr) are_tables_certain_ = false;
    if (repository_ && !step.effects.refusal.empty() && repository_->DependsOnOrder(*statement, whole)) {
      step.unknown = step.effects.refusal + "; but that may depend on the order in which the scripts run";
      step.of_text.clear();
    }
    if (!step.unknown.empty()) Skip(*statement, script.PlaceOf(statement->at), step.unknown);
    if (!step.unknown.empty() && !step.effects.ran && !repository_) doubts_.AddSkipped(*statement);
    if (step.effects.has_unknown_partitions) doubts_.AddUnknownPartitions(*TargetsOf(*statement).at(0));
    if (step.created != nullptr && statement->If<CreateView>() != nullptr)
      lineage_.AddView(statement, script.PlaceOf(statement->at));
    for (const auto& [subject, partition] : step.written_partitions) superseded_.NoteWrite(*subject, partition);
    for (const QualifiedName* target : TargetsOf(*statement)) targets_.insert(target->FullName());
    for (const SimulatedTable* subject : step.watched) targets_.insert(subject->table.FullName());
    std::size_t views = 0;
    for (Finding& finding : step.of_text) {
      if (finding.rule == "view-broken") superseded_.OfView(findings_.size(), step.effects.broken_views[views++]);
      if (finding.rule == "alter-without-cascade" && !step.watched.empty())
        superseded_.OfStalePartitions(findings_.size(), *step.watched[0]);
      Add(std::move(finding), *statement);
    }
    for (auto& [subject, finding] : step.of_tables) {
      if (finding.severity > Severity::kNote) superseded_.OfTable(findings_.size(), *subject);
      Add(std::move(finding), *statement);
    }
  }

  void Add(Finding finding, const Statement& cause) {
    findings_.push_back(std::move(finding));
    causes_.push_back(&cause);
  }

  void Skip(const Statement& statement, SourcePlace place, std::string reason) {
    if (statement.If<Insert>() == nullptr) are_tables_certain_ = false;
    if (statement.Ignores(kNotChecked))
      return report_.ignored.push_back({"", "", "", std::move(reason), "hivemend:ignore comments"});
    report_.not_checked.push_back({FirstTargetOf(statement), "", std::move(reason), std::move(place)});
  }

  void Conclude() {
    superseded_.Apply(findings_, *simulated_, lineage_, [&](SimulatedTable& subject) {
      return Examination::Of(*simulated_, subject, std::nullopt, rules_, setup_.options_for(subject.table.FullName()))
          .findings;
    });
    for (Finding& finding : findings_) {
      AddDownstream(finding, lineage_, false);
      std::erase_if(finding.consumers,
                    [&](const Consumer& each) { return each.kind == "view" && !simulated_->Exists(each.name); });
      if (!stored_.contains(finding.table) && setup_.warehouse_view->ReadTable(finding.table))
        stored_.insert(finding.table);
    }
    report_.not_checked.append_range(simulated_->not_checked);
    for (const std::string& location : simulated_->unread_locations) {
      if (setup_.reads_files)
        report_.not_checked.push_back({"", location, "it could not be listed, so its files were not judged"});
    }
    if (!setup_.reads_files && !repository_ && !simulated_->unread_locations.empty())
      report_.caveats.push_back(
          {"", fmt::format("the files at {} were not read", Listed(simulated_->unread_locations))});
    for (const std::string& name : targets_) Describe(name);
  }

  void Describe(const std::string& name) {
    const Result<SimulatedTable*> subject = simulated_->Exists(name) ? simulated_->Open(name) : Invalid("gone");
    report_.partitions += subject ? (*subject)->partitions.size() : 0;
    ++report_.tables;
    if (setup_.show_tables) outcome_.tables.Set(name, subject ? StateOf(**subject) : Json());
  }

  const PreviewSetup& setup_;
  Lineage& lineage_;
  Report& report_;
  Rules rules_;
  std::unique_ptr<SimulatedCatalog> simulated_;
  SupersededFindings superseded_;
  Findings findings_;
  std::vector<const Statement*> causes_;  ///< Per finding.
  std::set<std::string> targets_;
  std::set<std::string> stored_;  ///< Those of the findings' tables that the real metastore has.
  PreviewOutcome outcome_;
  bool are_tables_certain_ = true;
  Doubts doubts_;
  std::optional<Repository> repository_;
};

}  // namespace

Status CheckRunner(const std::string& engine) {
  HM_ASSIGN(const EngineProfile profile, FindEngine(engine));
  if (profile.ddl.is_modelled) return {};
  return Invalid("{}'s statements are not modelled; name a Hive, a Spark or Athena", engine);
}

PreviewOutcome Preview(const PreviewSetup& setup, const std::vector<ParsedScript>& scripts, Lineage& lineage,
                       Report& report) {
  Previewer previewer(setup, lineage, report);
  previewer.Read(scripts);
  PreviewOutcome outcome = std::move(previewer).Finish();
  if (setup.warehouse_view != nullptr) outcome.runner = setup.runner;
  return outcome;
}

}  // namespace hivemend
