#include <algorithm>

#include "model/location.h"
#include "rules/analysis/text_fields.h"
#include "rules/cure.h"
#include "rules/rule.h"

namespace hivemend::text_null_word {
namespace {

constexpr std::string_view kManual = R"(
Sqoop writes NULL as the word `null`, and other exports as `NULL`, where Hive expects `\N`. A column of another type
reads the word as NULL, but a string column returns it as text, so `IS NULL` misses those rows.

The word may also be real data. It is a warning if a column that is not a string has it too. Otherwise it is reported
only when no sampled value is the table's own null format: as a warning if several columns have it or the file is named
as Sqoop names its files, and else as a note.

**What to do.** Have the writer use `\N`, or set `serialization.null.format` to the word on the table and its
partitions: `hivemend plan repair TABLE --rule text-null-word` does that.
)";

Strings ColumnsWith(const FileSample& sample, std::string_view word, bool of_strings) {
  return ColumnsWhere(sample, [&](const Field& column, std::string_view field) {
    return field == word && column.type.IsText() == of_strings;
  });
}

bool UsesDeclaredNull(const FileSample& sample) {
  const std::string& declared = sample.layout->format.text.null_text;
  // A writer that does not quote spells an empty string as nothing, so that null format proves nothing.
  return !declared.empty() && !ColumnsWhere(sample, [&](const Field& /*column*/, std::string_view field) {
                                 return field == declared;
                               }).empty();
}

void Report(const TableCase& subject, const std::string& word, Findings& findings) {
  PartitionSet partitions;
  Strings columns;
  std::string example;
  bool is_sure = false;
  for (const FileSample& sample : subject.file_samples) {
    const Layout& layout = *sample.layout;
    if (layout.format.serde != Serde::kDelimited || !layout.traits.other_delimiter.empty() ||
        layout.format.text.null_text == word)
      continue;
    const Strings found = ColumnsWith(sample, word, true);
    const bool is_in_other_types = !found.empty() && !ColumnsWith(sample, word, false).empty();
    if (found.empty() || (!is_in_other_types && UsesDeclaredNull(sample))) continue;
    for (const std::string& column : found) AddOnce(columns, column);
    AddTo(partitions, sample.partitions);
    example = sample.example;
    is_sure = is_sure || found.size() > 1 || is_in_other_types || BaseName(example).starts_with("part-m-");
  }
  if (columns.empty()) return;
  Finding finding = subject.About(partitions, is_sure ? Severity::kWarning : Severity::kNote);
  finding.path = example;
  finding.columns = columns;
  finding.cause = word;
  finding.message =
      fmt::format("in {}, the word {} in {} seems to stand for NULL", subject.Extent(finding), word, Listed(columns));
  if (is_sure)
    subject.AddEveryEngine(finding, Effect::kWrongValues, "returns the word as a string, which IS NULL does not match");
  finding.next_step = fmt::format(
      R"(Set the serde property serialization.null.format to '{}' on the table and its partitions, or have the writer use \N: in Sqoop, --null-string '\\N' --null-non-string '\\N'.)",
      word);
  Cure{"serialization.null.format", word}.AddTo(finding);
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  for (const char* word : {"null", "NULL"}) Report(subject, word, findings);
}

}  // namespace

extern const Rule kRule{.name = "text-null-word",
                        .summary = "NULL written as a word, which a string column returns as text",
                        .summary_zh = "NULL 被写成了文字，字符串列会原样返回",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::text_null_word
