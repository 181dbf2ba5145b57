#include "repair/proof/simulation_result.h"

#include <algorithm>

#include "rules/table_case.h"
#include "whatif/simulated_facts.h"

namespace hivemend {
namespace {

using SharedHarm = std::shared_ptr<const Harm>;

void AddSymptom(Harm& harm, const Symptom& symptom) {
  using enum Symptom::Kind;
  if (symptom.effect == Effect::kFails) {
    harm.failures.emplace(symptom.engine, symptom.reason);
  } else {
    harm.misread[symptom.engine].emplace(Lower(symptom.column), symptom.reason);
  }
  const bool of_columns = symptom.kind == kMisbound || symptom.kind == kReadsNull || symptom.kind == kConversion ||
                          symptom.IsRefusal(Cause::kPartitionList) || symptom.IsRefusal(Cause::kExtraColumns);
  if (of_columns && harm.of_columns.empty()) harm.of_columns = symptom.engine + " " + symptom.reason;
  harm.misbound = harm.misbound || symptom.kind == kMisbound;
}

Harm HarmOf(const TableCase& subject, const FileSample& file_sample) {
  Harm harm;
  for (const Symptom& symptom : subject.symptoms) {
    if (symptom.file_sample == &file_sample && symptom.severity > Severity::kNote) AddSymptom(harm, symptom);
  }
  subject.ForEachEngine(*file_sample.layout->storage, [&](const BindingContext& context) {
    if (!file_sample.layout->HasRows() || context.reading.refusal) return;
    const std::string unknown =
        context.reading.unknown.empty() ? Bind(context, file_sample.layout->traits).unknown : context.reading.unknown;
    if (!unknown.empty()) harm.misread[context.engine.name].emplace("", "is not known to read it: " + unknown);
  });
  return harm;
}

/// What fails before any file is opened.
Harm HarmOf(const TableCase& subject, const StorageDescriptor& storage) {
  Harm harm;
  subject.ForEachEngine(storage, [&](const BindingContext& context) {
    const std::optional<Refusal> refusal = context.reading.refusal.or_else([&] { return CheckPartitionList(context); });
    if (!refusal) return;
    AddSymptom(harm, {.cause = refusal->cause, .engine = context.engine.name, .reason = refusal->reason});
  });
  return harm;
}

/// Partitions that have the same files share one sum.
void AddHarm(const Harm& more, const PartitionSet& partitions, std::vector<SharedHarm>& harms) {
  if (more.failures.empty() && more.misread.empty()) return;
  std::map<SharedHarm, SharedHarm> sums;
  for (const std::uint32_t partition : partitions) {
    SharedHarm& sum = sums[harms[partition]];
    if (!sum) {
      Harm both = harms[partition] ? *harms[partition] : Harm();
      both.failures.insert_range(more.failures);
      for (const auto& [engine, columns] : more.misread) both.misread[engine].insert_range(columns);
      if (both.of_columns.empty()) both.of_columns = more.of_columns;
      both.misbound = both.misbound || more.misbound;
      sum = std::make_shared<Harm>(std::move(both));
    }
    harms[partition] = sum;
  }
}

bool WasMisread(const Harm& before, const std::string& engine, const std::string& column, const Renames& renames) {
  const auto columns = before.misread.find(engine);
  if (columns == before.misread.end()) return false;
  return std::ranges::any_of(columns->second, [&](const auto& each) {
    const std::string top = TopLevelName(each.first);
    return each.first == column ||
           (renames.contains(top) && Lower(renames.at(top)) + each.first.substr(top.size()) == column);
  });
}

}  // namespace

SimulationResult SimulationResult::Of(SimulatedCatalog& simulated, SimulatedTable& subject,
                                      const RuleOptions& options) {
  SimulationResult result{FactsOf(simulated, subject)};
  const TableCase judged(result.facts, options);
  result.findings = CheckTable(AllRules(), judged);
  std::vector<SharedHarm> harms(result.facts.partitions.size());
  for (const FileSample& file_sample : judged.file_samples)
    AddHarm(HarmOf(judged, file_sample), file_sample.partitions, harms);
  for (const std::shared_ptr<const StorageDescriptor>& storage : result.facts.storages)
    AddHarm(HarmOf(judged, *storage),
            judged.Partitions([&](const PartitionFacts& each) { return each.storage == storage.get(); }), harms);
  for (std::size_t i = 0; i < harms.size(); ++i) {
    if (harms[i]) result.harms.emplace_hint(result.harms.end(), result.facts.partitions[i].name, harms[i]);
  }
  return result;
}

const Harm& SimulationResult::HarmIn(const std::string& partition) const {
  static const Harm none;
  const auto found = harms.find(partition);
  return found == harms.end() ? none : *found->second;
}

bool SimulationResult::IsAnyMisbound() const {
  return std::ranges::any_of(harms, [](const auto& each) { return each.second->misbound; });
}

std::string Worsening(const Harm& before, const Harm& after, const Renames& renames) {
  for (const auto& [engine, columns] : after.misread) {
    if (after.failures.contains(engine)) continue;
    for (const auto& [column, reason] : columns) {
      if (before.failures.contains(engine) || !WasMisread(before, engine, column, renames))
        return fmt::format("{} {}", engine, reason);
    }
  }
  for (const auto& [engine, reason] : after.failures) {
    if (!before.failures.contains(engine) && !before.misread.contains(engine))
      return fmt::format("{} fails: it {}", engine, reason);
  }
  return "";
}

std::string Worsening(const SimulationResult& before, const SimulationResult& after, const Renames& renames) {
  for (const auto& [partition, harm] : after.harms) {
    if (const std::string worse = Worsening(before.HarmIn(partition), *harm, renames); !worse.empty())
      return InPartition(partition) + worse;
  }
  return "";
}

std::string InPartition(const std::string& name) { return name.empty() ? "" : "in " + name + ", "; }

}  // namespace hivemend
