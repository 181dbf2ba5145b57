#include "model/location.h"
#include "model/projection.h"
#include "rules/rule.h"

namespace hivemend::partition_unregistered {
namespace {

constexpr std::string_view kManual = R"(
A job wrote a `key=value` directory under a partitioned table and nobody added the partition, so no engine returns its
rows: a warning. Dropping a partition of an external table leaves the same state. Other data under the table that no
partition points to, such as loose files, is a note. It is a warning if the table has no partition at all, as when
its directories are named `2024/03/01`: every engine then returns no rows. Files that come to a directory that
a [switch without a pause](../rewriting.md#switching-without-a-pause) has left are a warning too. A
[projected table](../cloud.md#partition-projection) has rules of its own.

**What to do.** [`plan repair`](../runbooks.md#partitions-and-directories) adds the partition if its files read
correctly. If it was dropped on purpose, move the directory away.)";

void Report(const TableCase& subject, bool partition_shaped, Findings& findings) {
  Finding finding{.severity = partition_shaped ? Severity::kWarning : Severity::kNote,
                  .cause = partition_shaped ? "" : "other"};
  DirectoryFacts total{.presence = Presence::kPresent};
  Strings names;
  std::uint64_t count = 0;
  for (const StrayDirectory& stray : subject.facts.strays) {
    if (stray.partition_shaped != partition_shaped || !stray.switched_to.empty()) continue;
    if (++count <= Finding::kMaxPartitionsNamed) names.push_back(stray.name);
    total.files += stray.directory.files;
    total.bytes += stray.directory.bytes;
  }
  if (count == 0) return;
  finding.path = JoinPath(subject.facts.DataLocation(), names[0]);
  finding.message =
      fmt::format("no partition points to {} under the table, with {}", Count(count, "directory"), Contents(total));
  finding.next_step = "Move the files into a partition, or out of the table's directory.";
  if (partition_shaped) {
    finding.partitions = names;
    finding.partition_count = count;
    subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
      if (!context.reading.discovers_partitions)
        AddEngine(finding, context.engine.name, Effect::kMissingRows, "reads only registered partitions");
    });
    if (finding.engines.empty()) finding.severity = Severity::kNote;
    finding.next_step = fmt::format("If the data belongs in the table: ALTER TABLE {} ADD {} LOCATION {}",
                                    HiveName(subject.table), HivePartitionSpec(names[0]), HiveString(finding.path));
  }
  if (!partition_shaped && subject.facts.partitions.empty() && subject.facts.partitions_left_out == 0 &&
      !std::ranges::contains(subject.facts.strays, true, &StrayDirectory::partition_shaped) &&
      subject.facts.not_checked.empty()) {
    subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
      if (!context.reading.discovers_partitions)
        AddEngine(finding, context.engine.name, Effect::kMissingRows,
                  "returns no rows, because the table has no partition");
    });
    if (!finding.engines.empty()) finding.severity = Severity::kWarning;
    finding.next_step =
        "Add a partition for each directory, with ALTER TABLE ADD PARTITION and a LOCATION. MSCK REPAIR TABLE finds "
        "only directories named key=value.";
  }
  findings.push_back(std::move(finding));
}

void ReportLateWrites(const TableCase& subject, Findings& findings) {
  Finding finding{.severity = Severity::kWarning, .cause = "switched"};
  DirectoryFacts total{.presence = Presence::kPresent};
  for (const StrayDirectory& stray : subject.facts.strays) {
    if (stray.switched_to.empty()) continue;
    total.files += stray.directory.files;
    total.bytes += stray.directory.bytes;
    if (!stray.name.empty() && ++finding.partition_count <= Finding::kMaxPartitionsNamed)
      finding.partitions.push_back(stray.name);
    if (!finding.path.empty()) continue;
    finding.path = RootBeside(stray.switched_to);
    if (!stray.name.empty()) finding.path = JoinPath(finding.path, stray.name);
    finding.next_step = fmt::format(
        "Move the new files into {}, or undo that run. Then have their writer ask the metastore where to write.",
        stray.switched_to);
  }
  if (total.files == 0) return;
  finding.message = fmt::format("since a switch without a pause, {} came to the old location, which no engine reads",
                                Contents(total));
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    AddEngine(finding, context.engine.name, Effect::kMissingRows, "reads only the new location");
  });
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.kind == TableKind::kPlain && !subject.facts.format_marks.empty())
    return;  // A table format keeps its own partitions.
  if (IsProjected(subject.table)) return;
  Report(subject, true, findings);
  Report(subject, false, findings);
  ReportLateWrites(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "partition-unregistered",
                        .summary = "a directory with data that no partition points to",
                        .summary_zh = "目录中有数据，但没有注册为分区",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true}};

}  // namespace hivemend::partition_unregistered
