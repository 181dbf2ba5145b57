#include <algorithm>

#include "rules/rule.h"

namespace hivemend::orc_decimal_lost {
namespace {

constexpr std::string_view kManual = R"(
Spark 2 types the literal `0.00` as decimal(2,2). Hive's ORC writer before 2.1, which Spark 2 uses for
`STORED AS ORC`, finds zero too wide for that type: it counts the value and does not write it. Every engine then fails
on the file, most with "Read past end of RLE integer". Other columns stay readable on their own.

The footer does not prove it when some values survive, so the values in the column's DATA stream are counted. NULLs in
such a column from that writer are a note: Hive 1.2 itself turns zero into NULL before writing, and leaves no trace.

**What to do.** The values are not in the file. Run the job again with `CAST(0.00 AS DECIMAL(3,2))`, with `USING ORC`,
or on Spark 3. If you cannot, [`plan repair --fill`](../rewriting.md#lost-orc-decimals) makes the files readable
again.
)";

using Verdict = DecimalAudit::Verdict;

/// The table's names for the audited columns, which differ from the file's where those are `_colN`.
Strings ColumnsWith(const TableCase& subject, const std::vector<const Layout*>& layouts, Verdict verdict) {
  Strings columns;
  for (const FileSample& file_sample : subject.file_samples) {
    if (!std::ranges::contains(layouts, file_sample.layout)) continue;
    for (const DecimalAudit& audit : file_sample.layout->traits.decimals) {
      if (audit.verdict != verdict) continue;
      const std::string top = TopLevelName(audit.column);
      const std::optional<std::size_t> index = FindField(file_sample.layout->traits.schema->columns, top);
      AddOnce(columns, index ? file_sample.truth[*index].name + audit.column.substr(top.size()) : audit.column);
    }
  }
  return columns;
}

void Check(const TableCase& subject, Findings& findings) {
  const auto with = [&](Verdict verdict) {
    return subject.Layouts([&](const Layout& each) {
      return std::ranges::contains(each.traits.decimals, verdict, &DecimalAudit::verdict);
    });
  };
  const auto lost = with(Verdict::kValuesLost);
  const auto layouts = lost.empty() ? with(Verdict::kMaybeLostZeros) : lost;
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, lost.empty() ? Severity::kNote : Severity::kError);
  finding.columns = ColumnsWith(subject, layouts, lost.empty() ? Verdict::kMaybeLostZeros : Verdict::kValuesLost);
  finding.evidence.Set("writer", layouts[0]->traits.writer);
  finding.command = "hivemend inspect " + ShellQuoted(finding.path);
  if (lost.empty()) {
    finding.cause = "nulls";
    finding.message = fmt::format("the NULLs of {} in {} may be zeros that the old ORC writer lost",
                                  Listed(finding.columns), subject.Extent(finding));
    finding.next_step = "Compare with the source. The file does not show whether a NULL was a zero.";
    return findings.push_back(std::move(finding));
  }
  FileCounts counts;
  for (const Layout* layout : lost) counts.Add(layout->counts);
  // A column that was dropped since is read by nobody.
  const bool still_declared = std::ranges::any_of(finding.columns, [&](const std::string& column) {
    return FindField(subject.table.columns(), TopLevelName(column)).has_value();
  });
  if (!still_declared) finding.severity = Severity::kWarning;
  if (still_declared) subject.AddEveryEngine(finding, Effect::kFails, "reads past the end of the column's streams");
  finding.message =
      fmt::format("the ORC writer dropped {} of {} of {} in {}", Grouped(counts.decimals_lost),
                  Count(counts.decimals_counted, "value"), Listed(finding.columns), subject.Extent(finding));
  finding.evidence.Set("values_counted", counts.decimals_counted)
      .Set("values_stored", counts.decimals_counted - counts.decimals_lost);
  finding.next_step =
      "Rerun the job with a type that has a digit before the decimal point, as in CAST(0.00 AS DECIMAL(3,2)), or with "
      "USING ORC. Or make the files readable with `hivemend plan repair --fill`.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "orc-decimal-lost",
                        .summary = "decimal values that Hive's old ORC writer dropped",
                        .summary_zh = "Hive 旧版 ORC 写入器丢掉了 decimal 值",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::orc_decimal_lost
