#include <algorithm>

#include "rules/analysis/column_meaning.h"
#include "rules/history_evidence.h"
#include "rules/rule.h"

namespace hivemend::values_shifted {
namespace {

constexpr std::string_view kManual = R"(
Text, SequenceFile, RCFile and `_colN` ORC hold no column names, so after a reorder only the values can tell. The
first rows of sampled files are scored against each column: by its type, by the same column in other partitions, by
its stored statistics and by its name. Names alone count only when each of two columns holds what the other's name or
comment says; at `--depth data` that is also asked of files that have column names. The finding proposes the order that fits, with the reasons.

It is an error when a column's values cannot be read as its type and can in the proposed order, and otherwise a
warning. A minority of bad values is dirty data, not a shift. [How the values are judged](../values-shifted.md) has the method.

A swap of two columns that look alike leaves no trace in the files. It is found from the
[table's earlier columns](../changes.md), and is an error for the files that predate the change.

**What to do.** Confirm the order on the raw file. If every file agrees,
[`plan repair --file-columns`](../runbooks.md#shifted-columns) puts the metastore's columns back in it; otherwise
it [rewrites](../rewriting.md#repairs-that-rewrite) the partitions that differ.)";

/// The writer put each value under the other's name, so no order of the metastore's can help.
void CheckNamedFiles(const TableCase& subject, Findings& findings) {
  for (const FileSample& sample : subject.file_samples) {
    if (sample.basis != Basis::kFileNames || !sample.layout->format.HasSchema() ||
        !std::ranges::equal(NamesOf(sample.truth), NamesOf(subject.table.columns()), EqualsIgnoringCase))
      continue;
    const std::optional<Reordering> swaps = FindSwapsByMeaning(sample.rows, *subject.table.storage->columns, {});
    if (!swaps) continue;
    Finding finding = subject.About(sample.partitions, Severity::kWarning);
    for (std::size_t i = 0; i < swaps->intent.size(); ++i) {
      if (swaps->intent[i] != i) finding.columns.push_back(sample.truth[i].name);
    }
    finding.cause = "in the files";
    finding.path = sample.example;
    finding.message = fmt::format("in {}, the values of {} seem to have been written under each other's names",
                                  subject.Extent(finding), Listed(finding.columns));
    finding.evidence.Set("reasons", swaps->reasons);
    subject.AddEveryEngine(finding, Effect::kWrongValues, "returns the values as they were written");
    finding.next_step = "Check the order of the columns in the INSERT that fills the table, and load it again.";
    return findings.push_back(std::move(finding));
  }
}

void NoteFilesInBetween(const TableCase& subject, Findings& findings) {
  const std::vector<const Layout*> between = LayoutsBetweenOrders(subject);
  if (between.empty()) return;
  Finding finding = subject.About(between, Severity::kNote);
  finding.cause = "in between";
  finding.message =
      fmt::format("files in {} were written at about the time that its columns moved, and may be in either order",
                  subject.Extent(finding));
  finding.evidence.Set("column_changes",
                       ChangesSince(*subject.facts.history, between[0]->written_under.value_or({}).era));
  finding.next_step =
      "Look at a raw file. If it is in the table's order, `hivemend check --forget-history` on the table ends this "
      "note.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.depth == Depth::kData) CheckNamedFiles(subject, findings);
  const Symptoms symptoms = subject.Where([](const Symptom& each) { return each.blame == Symptom::Blame::kValues; });
  if (symptoms.empty()) return NoteFilesInBetween(subject, findings);
  // What is known speaks before what is suspected.
  const FileSample& file_sample = *std::ranges::max(symptoms, {}, [](const Symptom& each) {
                                     return each.file_sample->basis == Basis::kKnown ? each.severity : Severity::kNote;
                                   }).file_sample;
  const Reordering reordering = file_sample.reordering.value_or(Reordering());
  Finding finding = subject.Summarise(symptoms);
  if (file_sample.basis == Basis::kKnown) {
    finding.message = fmt::format("in {}, the values of {} {}belong to other columns", subject.Extent(finding),
                                  Listed(finding.columns), file_sample.is_doubtful ? "seem to " : "");
    finding.evidence.Set("table_order", NamesOf(subject.table.columns())).Set("file_order", NamesOf(file_sample.truth));
    finding.next_step = subject.ReorderAdvice(file_sample);
    return findings.push_back(std::move(finding));
  }
  finding.severity = reordering.types_rule_out_declared ? Severity::kError : Severity::kWarning;
  finding.message = fmt::format("in {}, the values of {} {}belong to other columns", subject.Extent(finding),
                                Listed(finding.columns), reordering.types_rule_out_declared ? "" : "seem to ");
  PartitionSet sampled;
  for (const FileReference& example : file_sample.layout->examples) Append(sampled, example.partition);
  finding.evidence.Set("reasons", reordering.reasons)
      .Set("table_order", NamesOf(subject.table.columns()))
      .Set("likely_order", NamesOf(file_sample.truth))
      .Set("rows_sampled", file_sample.rows.size());
  if (sampled.size() < file_sample.layout->partitions.size())
    finding.evidence.Set("partitions_sampled", sampled.size());
  if (!file_sample.compared_with.empty()) finding.evidence.Set("compared_with", file_sample.compared_with);
  if (subject.options.samples && !file_sample.rows.empty()) {
    Strings cells;
    for (const Value& cell : file_sample.rows[0]) cells.push_back(ToString(cell));
    finding.evidence.Set("first_row", cells);
  }
  finding.next_step = "Confirm the order on the raw file. " + subject.ReorderAdvice(file_sample);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "values-shifted",
                        .summary = "files without column names whose values are in the wrong columns",
                        .summary_zh = "文件不带列名，值落在了错误的列上",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true}};

}  // namespace hivemend::values_shifted
