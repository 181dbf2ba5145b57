#include "rules/analysis/statistics.h"
#include "rules/rule.h"

namespace hivemend::stats_stale {
namespace {

constexpr std::string_view kManual = R"(
With `hive.compute.query.using.stats`, Hive answers `count(*)` from `numRows` when that is marked accurate. Copying a
file in by hand, or an insert from Spark, leaves the mark on a count that is no longer true.

- `numRows` marked accurate that the files contradict is an error where a chosen Hive counts from statistics, and a
  warning where another Hive could be set to. From version 3, Hive never does so for an external table.
- Where rows cannot be counted from footers, a marked `numFiles` or `totalSize` that differs is a warning.
- Column statistics of a column that is gone, or of another type, are a warning: they mislead planners and fail some.

Statistics that are not marked accurate are estimates, and are not reported.

**What to do.** [`plan repair`](../runbooks.md#stale-statistics) corrects or drops them. `ANALYZE TABLE`, with `FOR
COLUMNS` for column statistics, computes them again.)";

void CheckCounts(const TableCase& subject, Findings& findings) {
  const auto [stale, proven] = FindMiscounts(subject.facts);
  if (stale.empty()) return;
  const PartitionFacts& first = subject.facts.partitions[stale[0]];
  Finding finding = subject.About(stale, Severity::kNote);
  for (const EngineProfile& engine : subject.options.engines) {
    const bool ignores_them = !engine.trusts_external_statistics && IsTrue(subject.table.parameters, "EXTERNAL");
    if (engine.family != Family::kHive || ignores_them) continue;
    finding.RaiseTo(engine.counts_from_statistics && proven ? Severity::kError : Severity::kWarning);
    if (engine.counts_from_statistics)
      AddEngine(finding, engine.name, Effect::kWrongValues, "answers count(*) from the statistics");
  }
  finding.message =
      fmt::format("the statistics of {} are marked accurate, and the files contradict them", subject.Extent(finding));
  finding.evidence
      .Set("statistics", fmt::format("numRows={}, numFiles={}, totalSize={}", first.statistics.rows,
                                     first.statistics.files, first.statistics.bytes))
      .Set("found", Contents(first.directory));
  finding.next_step = fmt::format("In Hive: ANALYZE TABLE {} {}COMPUTE STATISTICS", HiveName(subject.table),
                                  first.name.empty() ? "" : HivePartitionSpec(first.name) + " ");
  findings.push_back(std::move(finding));
}

void CheckColumns(const TableCase& subject, Findings& findings) {
  Finding finding{.cause = "columns"};
  Strings details;
  for (const ColumnStatistics& statistics : subject.facts.column_statistics) {
    const Fields& columns = subject.table.columns();
    const std::optional<std::size_t> column = FindField(columns, statistics.column);
    if (!DescribesAnotherColumn(statistics, subject.table)) continue;
    // A partition that keeps an old list keeps its statistics with it.
    finding.RaiseTo(column || statistics.partition.empty() ? Severity::kWarning : Severity::kNote);
    AddOnce(finding.columns, statistics.column);
    AddOnce(details, fmt::format("{} {}, now {}", statistics.column, statistics.type,
                                 column ? ToString(columns[*column].type) : "gone"));
  }
  if (details.empty()) return;
  finding.message = fmt::format("the column statistics of {} describe another type or column", Listed(finding.columns));
  finding.evidence.Set("statistics", details);
  finding.next_step = "Delete those statistics and compute them again FOR COLUMNS.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.kind != TableKind::kPlain || !subject.facts.format_marks.empty()) return;
  CheckCounts(subject, findings);
  CheckColumns(subject, findings);
}

}  // namespace

extern const Rule kRule{
    .name = "stats-stale",
    .summary = "statistics that the files contradict",
    .summary_zh = "统计信息与文件不符",
    .manual = kManual,
    .check_table = Check,
    .traits = {
        .races_with_jobs = true, .ignores_statements = true, .is_housekeeping = true, .grouping = Grouping::kByRule}};

}  // namespace hivemend::stats_stale
