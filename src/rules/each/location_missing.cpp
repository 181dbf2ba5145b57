#include "engines/admission.h"
#include "rules/rule.h"

namespace hivemend::location_missing {
namespace {

constexpr std::string_view kManual = R"(
The file system answered that the directory does not exist. A listing that failed is never reported here: it goes
under `not_checked`. Trino fails on a missing directory, except in a bucket, while Hive returns no rows for it and says nothing.

It is an error when a chosen engine fails or the stored statistics show that there was data, and otherwise a warning.

**What to do.** Restore the directory from the trash or a snapshot. If its data was deleted on purpose,
[`plan repair --rule location-missing`](../runbooks.md#partitions-and-directories) unregisters the partition.)";

void Check(const TableCase& subject, Findings& findings) {
  const TableFacts& facts = subject.facts;
  const PartitionSet missing =
      subject.Partitions([](const PartitionFacts& each) { return each.directory.presence == Presence::kAbsent; });
  // A partitioned table's own directory is not read, so only a table format misses it.
  const bool root_missing = facts.root == Presence::kAbsent && facts.partitions.empty() && !HasPlainFiles(facts.kind) &&
                            facts.kind != TableKind::kAcid;
  if (missing.empty() && !root_missing) return;
  Finding finding = subject.About(missing, Severity::kWarning);
  finding.path = missing.empty() ? facts.DataLocation() : facts.LocationOf(missing[0]);
  std::uint64_t rows = 0;
  bool had_data = false;
  for (const std::uint32_t index : missing) {
    const BasicStatistics& statistics = facts.partitions[index].statistics;
    rows += static_cast<std::uint64_t>(std::max<std::int64_t>(statistics.rows, 0));
    had_data = had_data || statistics.rows > 0 || statistics.bytes > 0;
  }
  subject.ForEachEngine(
      missing.empty() ? *subject.table.storage : *facts.partitions[missing[0]].storage,
      [&](const BindingContext& context) {
        const bool reads_elsewhere = facts.split_path && !subject.table.IsPartitioned() &&
                                     !Contains(context.reading.locations, subject.table.location);
        if (!context.reading.unknown.empty() || reads_elsewhere) return;
        const bool fails = OnMissingDirectory(context, finding.path) == Reaction::kFails;
        AddEngine(finding, context.engine.name, fails ? Effect::kFails : Effect::kMissingRows,
                  fails ? "fails, because the directory does not exist" : "returns no rows for it, and no error");
        if (fails || had_data) finding.RaiseTo(Severity::kError);
      });
  finding.message = missing.empty() ? "its directory does not exist"
                                    : fmt::format("the directory of {} does not exist", subject.Extent(finding));
  if (rows > 0) finding.evidence.Set("rows_by_statistics", rows);
  finding.next_step = finding.partitions.empty()
                          ? "Restore the directory, or drop the table if its data was deleted on purpose."
                          : fmt::format("Restore the data or, if it was deleted on purpose: ALTER TABLE {} DROP {}",
                                        HiveName(subject.table), HivePartitionSpec(finding.partitions[0]));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "location-missing",
                        .summary = "a table's or partition's directory is gone",
                        .summary_zh = "表或分区的目录已不存在",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true}};

}  // namespace hivemend::location_missing
