#include "rules/rule.h"

namespace hivemend::column_reads_null {
namespace {

constexpr std::string_view kManual = R"(
An engine that matches by name returns NULL, with no error, for a column that the file spells otherwise: after a
rename, or, in Hive 2.3's ORC reader, for a difference of letter case.

A rename is inferred when the table has a name that the file lacks, and in its place the file has a column of a
fitting type that the table does not have. Dropping a column and adding one of that type in the same place looks the
same, and then the NULLs are right. A column added at the end is never reported, nor one that is all NULL in the file.

**What to do.** Give the column the file's name again, or have
[`plan repair --renamed`](../rewriting.md#repairs-that-rewrite) rewrite the old files under the new name.
)";

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where([](const Symptom& each) {
    return each.kind == Symptom::Kind::kReadsNull && each.blame == Symptom::Blame::kFiles;
  });
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  Strings stored;
  for (const Symptom& symptom : symptoms) AddOnce(stored, symptom.source);
  finding.message = fmt::format("{} {} NULL in {}, whose files hold the data as {}", Listed(finding.columns),
                                Agree(finding.columns, "reads", "read"), subject.Extent(finding), Listed(stored));
  finding.evidence.Set("table_columns", ToString(subject.table.columns()))
      .Set("file_columns", ToString(symptoms[0].file_sample->layout->traits.schema->columns));
  finding.next_step =
      "Rename the column to its name in the files, or rewrite those files with the table's column name.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "column-reads-null",
                        .summary = "the file holds a column's data, but an engine returns NULL",
                        .summary_zh = "文件里有这一列的数据，引擎却返回 NULL",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::column_reads_null
