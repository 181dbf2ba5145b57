#include <algorithm>

#include "engines/engine_settings.h"
#include "rules/rule.h"

namespace hivemend::binding_fragile {
namespace {

constexpr std::string_view kManual = R"(
The files' columns are not in the metastore's order, and the chosen engines read them correctly only because they
match by name. Presto and Impala read Parquet by position, most engines read ORC by position, and one setting makes
the others do so.

It is a warning while the engines are only assumed, and a note once `--engine` has named them.

**What to do.** Name your engines with `--engine`. To be safe in all of them, put the files and the metastore in the
same column order.
)";

bool IsMisbinding(const Symptom& symptom) {
  return symptom.kind == Symptom::Kind::kMisbound && symptom.blame == Symptom::Blame::kFiles;
}

/// Whether matching by name and by position agree, at every depth.
bool IsAligned(const Fields& declared, const Fields& stored) {
  if (declared.empty()) return true;
  if (!IsInOrder(IntendedSources(declared, stored), stored.size())) return false;
  for (std::size_t i = 0; i < std::min(declared.size(), stored.size()); ++i) {
    if (!IsAligned(declared[i].type.children, stored[i].type.children)) return false;
  }
  return true;
}

/// The engines not chosen, and the chosen ones with a switch flipped, each named for what it is.
Engines Alternatives(const Engines& chosen) {
  Engines others;
  for (const EngineProfile& engine : KnownEngines()) {
    if (!std::ranges::contains(chosen, engine.name, &EngineProfile::name)) others.push_back(engine);
  }
  for (const EngineProfile& engine : chosen) {
    for (EngineProfile& flipped : WithEachMatchingFlipped(engine)) {
      flipped.name += ":" + flipped.switches.back();
      others.push_back(std::move(flipped));
    }
  }
  return others;
}

void Check(const TableCase& subject, Findings& findings) {
  if (std::ranges::any_of(subject.symptoms, IsMisbinding)) return;
  Symptoms symptoms;
  std::vector<std::pair<EngineProfile, TableReading>> others_readings;
  for (const FileSample& file_sample : subject.file_samples) {
    if (file_sample.basis != Basis::kFileNames || IsAligned(subject.table.columns(), file_sample.truth)) continue;
    for (const EngineProfile& engine : others_readings.empty() ? Alternatives(subject.options.engines) : Engines())
      others_readings.emplace_back(engine, ReadTableAs(engine, subject.table, subject.facts.avro_schema));
    for (const auto& [engine, reading] : others_readings) {
      std::ranges::copy_if(Diagnose(subject.facts, engine, reading, file_sample), std::back_inserter(symptoms),
                           IsMisbinding);
    }
  }
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  const Strings others = EnginesOf(finding);
  finding.severity = subject.options.engines_assumed ? Severity::kWarning : Severity::kNote;
  finding.engines.clear();
  finding.engine_details.clear();
  finding.message = fmt::format(
      "the files of {} are in another column order than the metastore: matching by position would misread {}",
      subject.Extent(finding), Listed(finding.columns));
  finding.evidence.Set("misread_by", others)
      .Set("table_columns", ToString(subject.table.columns()))
      .Set("file_columns", ToString(symptoms[0].file_sample->truth));
  finding.next_step = subject.options.engines_assumed ? "Name the engines that read this table with --engine."
                                                      : "Put the files and the metastore in the same column order "
                                                        "before you add an engine that matches by position.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{
    .name = "binding-fragile",
    .summary = "correct in the chosen engines, but misread by another engine or with another setting",
    .summary_zh = "所选引擎读得对，但换一个引擎或设置就会读错",
    .manual = kManual,
    .check_table = Check,
    .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::binding_fragile
