#include <algorithm>

#include "rules/rule.h"

namespace hivemend::type_mismatch {
namespace {

constexpr std::string_view kManual = R"(
`CHANGE COLUMN` alters a type and no file. Engines differ widely in what they then convert: a Parquet int read as
decimal(9,2) fails in Hive, and turns 7 into 0.07 in Spark 2.4 and Trino 434.

Where harm depends on the values, as in bigint to int, the first rows of some files are read through the engine's
conversion. It is an error if any is harmed, and a note if none is. In text, values that do not parse are an error
when they are half of a column, or when one in twenty is a valid number too large for the type, and a warning
from a third. Fewer are dirty data: a note, or a warning if the chosen engines return different things for them.

**What to do.** Declare the type that the files have, or have [`plan repair`](../rewriting.md#repairs-that-rewrite)
rewrite the old files in the new type.
)";

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    const bool of_types = each.kind == Symptom::Kind::kConversion && each.blame == Symptom::Blame::kFiles;
    return of_types && each.file_sample->layout->format.serde != Serde::kAvro;
  });
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  const bool harmless = std::ranges::all_of(
      symptoms, [](const Symptom& each) { return each.severity == Severity::kNote && each.outcome == 0; });
  if (harmless) finding.engines.clear();
  finding.message = fmt::format(
      "the files of {} hold {} {}", subject.Extent(finding), Listed(finding.columns),
      harmless ? "in a type other than the declared one" : "in a form that the declared type does not read");
  const FileSchema& schema = *symptoms[0].file_sample->layout->traits.schema;
  finding.evidence.Set("table_columns", ToString(subject.table.columns()));
  if (symptoms[0].file_sample->layout->format.HasSchema())
    finding.evidence.Set("file_columns", ToString(schema.columns));
  finding.next_step = "Declare the type that the files have, or rewrite those files in the declared type.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "type-mismatch",
                        .summary = "a file's type that an engine fails on, nulls or rescales",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::type_mismatch
