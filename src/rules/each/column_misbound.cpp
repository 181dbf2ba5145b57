#include <algorithm>

#include "rules/rule.h"

namespace hivemend::column_misbound {
namespace {

constexpr std::string_view kManual = R"(
`REPLACE COLUMNS`, `CHANGE COLUMN` with `AFTER` and an edit of INTEGER_IDX reorder the metastore and rewrite no file.
An engine that matches by position then returns one column's values under another's name, or fails where the types
differ. Struct fields go wrong in the same way.

The file's own names prove it. ORC files that name their columns `_col0`, `_col1` prove it by their types, when those
fit the table only in another order; that is a warning if columns were also added or dropped.

**What to do.** If all files are in the old order, [`plan repair`](../runbooks.md#shifted-columns) puts the
metastore's columns back in it. If partitions differ, it [rewrites](../rewriting.md#repairs-that-rewrite) those in
another order.)";

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    return each.kind == Symptom::Kind::kMisbound && each.blame == Symptom::Blame::kFiles;
  });
  if (symptoms.empty()) return;
  const Symptom& first = symptoms[0];
  const FileSample& file_sample = *first.file_sample;
  const bool by_types = file_sample.basis == Basis::kTypes;
  Finding finding = subject.Summarise(symptoms);
  if (std::ranges::all_of(symptoms, [&](const Symptom& each) {
        return each.file_sample->basis == Basis::kTypes &&
               each.file_sample->truth.size() != subject.table.columns().size();
      })) {
    finding.severity = Severity::kWarning;
  }
  finding.message =
      fmt::format("the files of {} are in another column order than the metastore: by position, {} {} misread",
                  subject.Extent(finding), Listed(finding.columns), Agree(finding.columns, "is", "are"));
  finding.evidence.Set("table_columns", ToString(subject.table.columns()))
      .Set("file_columns", ToString(file_sample.layout->traits.schema->columns));
  if (by_types) finding.evidence.Set("likely_order", NamesOf(file_sample.truth));
  finding.next_step = subject.ReorderAdvice(file_sample);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "column-misbound",
                        .summary = "an engine reads a column's values from another column of the file",
                        .summary_zh = "引擎把文件中另一列的值读成了这一列",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::column_misbound
