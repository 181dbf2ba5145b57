#include "whatif/preview.h"

#include <algorithm>

#include "base/hash.h"
#include "model/location.h"
#include "rules/downstream.h"
#include "sql/variables.h"
#include "whatif/directives.h"
#include "whatif/step.h"
#include "whatif/superseded_findings.h"
#include "whatif/table_state.h"

namespace hivemend {
namespace {

class Previewer {
 public:
  Previewer(const PreviewSetup& setup, Lineage& lineage, Report& report)
      : setup_(setup), lineage_(lineage), report_(report) {
    if (setup.warehouse_view != nullptr) simulated_ = std::make_unique<SimulatedCatalog>(*setup.warehouse_view);
    std::ranges::copy_if(setup.rules, std::back_inserter(rules_),
                         [](const Rule* rule) { return !rule->traits.ignores_statements; });
  }

  void Read(const ParsedScript& parsed) {
    ScriptRunner runner{&EngineNamed(setup_.runner), setup_.site};
    for (const std::shared_ptr<const Statement>& statement : parsed.statements) {
      report_.not_checked.append_range(FaultyDirectives(*statement, parsed.script));
      if (const std::string named = EngineNamedBy(*statement); !named.empty() && CheckRunner(named))
        runner.engine = &EngineNamed(named);
      if (statement->at.end > 0) Take(statement, parsed.script, runner);
    }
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
  void Take(const std::shared_ptr<const Statement>& statement, const Script& script, ScriptRunner& runner) {
    ++outcome_.statements;
    if (const auto* error = statement->If<SyntaxError>())
      return Skip(*statement, script.PlaceOf(error->at), "not understood: " + error->message);
    if (const auto* set = statement->If<SetSetting>())
      set->key.empty() ? runner.session.clear() : void(runner.session[set->key] = set->value);
    if (const auto* use = statement->If<Use>()) runner.database = use->database;
    if (const auto* other = statement->If<Harmless>()) lost_track_ = lost_track_ || other->adds_partitions;
    const bool is_templated = statement->has_template_logic || HasVariableBeyondValues(script.Slice(statement->at));
    StepOutcome step = RunStep({simulated_.get(), lineage_, rules_, setup_.options_for, runner, lost_track_,
                                are_tables_certain_ && !is_templated},
                               *statement, script);
    if (is_templated && statement->If<Insert>() == nullptr && statement->If<SetSetting>() == nullptr)
      are_tables_certain_ = false;
    if (!step.unknown.empty()) Skip(*statement, script.PlaceOf(statement->at), step.unknown);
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
    lost_track_ = true;
    are_tables_certain_ = false;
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
    if (!setup_.reads_files && !simulated_->unread_locations.empty())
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
  bool lost_track_ = false;
};

}  // namespace

Status CheckRunner(const std::string& engine) {
  HM_ASSIGN(const EngineProfile profile, FindEngine(engine));
  if (profile.ddl.is_modelled) return {};
  return Invalid("{}'s statements are not modelled; name a Hive or a Spark", engine);
}

PreviewOutcome Preview(const PreviewSetup& setup, const std::vector<ParsedScript>& scripts, Lineage& lineage,
                       Report& report) {
  Previewer previewer(setup, lineage, report);
  for (const ParsedScript& script : scripts) previewer.Read(script);
  PreviewOutcome outcome = std::move(previewer).Finish();
  if (setup.warehouse_view != nullptr) outcome.runner = setup.runner;
  return outcome;
}

}  // namespace hivemend
