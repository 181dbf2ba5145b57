#include <algorithm>

#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::location_shared {
namespace {

constexpr std::string_view kManual = R"(
Locations are compared resolved and by whole components, over tables, partitions and Spark's `path`.

- **Error**: dropping one table, because it is managed, would delete another's files. Both tables are reported.
- **Warning**: two partitions of one table share a directory, so its rows come twice; or a chosen engine follows a
  `path` inherited by `CREATE TABLE LIKE` into another table's files.
- **Note**: external tables over the same files, which is often intended.

`preview` reports the `DROP`, `TRUNCATE` or `RENAME` that would delete or move such files.

**What to do.** Make the managed table external before anyone drops it, then give each table its own directory.
)";

std::string Describe(const Overlap& overlap) {
  const std::string_view relation = overlap.relation == Overlap::Relation::kSame          ? "is also a location of"
                                    : overlap.relation == Overlap::Relation::kInsideOther ? "lies inside"
                                                                                          : "contains";
  return fmt::format("{} {} {}", overlap.location, relation, overlap.other);
}

void CheckTables(const TableCase& subject, Findings& findings) {
  constexpr std::size_t kMaxShown = 10;
  Strings others;
  Strings victims;
  Strings threats;
  Strings details;
  Finding finding;
  bool follows_stray_path = false;
  for (const TableReading& reading : subject.readings)
    follows_stray_path = follows_stray_path || reading.locations.size() > 1;
  for (const Overlap& overlap : subject.facts.overlaps) {
    others.push_back(overlap.other);
    if (details.size() < kMaxShown) details.push_back(Describe(overlap));
    if (finding.path.empty()) finding.path = overlap.location;
    if (overlap.by_stray_path && follows_stray_path) finding.RaiseTo(Severity::kWarning);
    if (overlap.drop_destroys_other) victims.push_back(overlap.other);
    if (overlap.other_drop_destroys && !overlap.by_stray_path) threats.push_back(overlap.other);
  }
  if (others.empty()) return;
  finding.message = "it shares files with " + Listed(others);
  if (!victims.empty()) finding.message += fmt::format("; dropping it destroys the data of {}", Listed(victims));
  if (!threats.empty()) finding.message += fmt::format("; dropping {} destroys its data", Listed(threats));
  if (!victims.empty() || !threats.empty()) finding.RaiseTo(Severity::kError);
  finding.evidence.Set("shared", details);
  finding.next_step = "Give each table its own directory, unless they share it on purpose.";
  if (!threats.empty()) finding.next_step = fmt::format("Make {} external before anyone drops it.", threats[0]);
  if (!victims.empty())
    finding.next_step = fmt::format("Before anyone drops it: ALTER TABLE {} SET TBLPROPERTIES ('EXTERNAL'='TRUE')",
                                    HiveName(subject.table));
  findings.push_back(std::move(finding));
}

void CheckPartitions(const TableCase& subject, Findings& findings) {
  PartitionSet all;
  for (const PartitionSet& sharers : subject.facts.partitions_sharing_files) all.append_range(sharers);
  if (all.empty()) return;
  std::ranges::sort(all);
  Finding finding = subject.About(all, Severity::kWarning);
  finding.cause = "partitions";
  finding.path = subject.facts.LocationOf(subject.facts.partitions_sharing_files[0][0]);
  finding.message = fmt::format("{} share a directory with another partition", subject.Extent(finding));
  subject.AddEveryEngine(finding, Effect::kExtraRows, "returns those rows once for each partition");
  finding.next_step =
      "Point each partition at its own directory. Dropping one of them from a managed table deletes the files of both.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  CheckTables(subject, findings);
  CheckPartitions(subject, findings);
}

void CheckRemovals(const StatementCase& subject, Findings& findings) {
  for (const StatementEffects::Removal& removal : subject.effects.removals) {
    if (removal.victims.empty()) continue;
    Finding finding = subject.About(Severity::kError);
    finding.table = removal.table;
    finding.path = removal.location;
    finding.cause = "removed";
    finding.message =
        fmt::format("it {} the data of {}", removal.moved ? "moves away" : "destroys", Listed(removal.victims));
    finding.evidence.Set("victims", removal.victims);
    finding.next_step = "Give those tables their own directories first.";
    if (subject.statement.If<Truncate>() == nullptr && !removal.table.empty()) {
      const auto [database, name] = SplitTableName(removal.table);
      finding.next_step = "Make it external first, in Hive, so that the files stay.";
      finding.alternative =
          fmt::format("ALTER TABLE {} SET TBLPROPERTIES ('EXTERNAL'='TRUE', 'external.table.purge'='false')",
                      HiveName(database, name));
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const Rule kRule{.name = "location-shared",
                        .summary = "the locations of different tables or partitions are equal or nested",
                        .summary_zh = "不同表或分区的目录相同或互相嵌套",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .check_statement = CheckRemovals,
                        .traits = {.judges_whole_table = true,
                                   .compares_tables = true,
                                   .is_cured_by_repointing_path = true,
                                   .grouping = Grouping::kByRule}};

}  // namespace hivemend::location_shared
