
#include "rules/rule.h"

namespace hivemend::projection_ignored {
namespace {

constexpr std::string_view kManual = R"(
Athena, and Trino where `hive.partition-projection-enabled` is on, compute a projected table's partitions from its
parameters. Hive, Spark, Impala and Redshift Spectrum read only the partitions that are registered, so they miss the
rows of the others with no error.

It is a warning for engines that you chose, and a note for those that were assumed.

**What to do.** Register the partitions as well, or turn projection on in Trino. If that engine never reads the table,
leave it out of `--engine`.)";

void Check(const TableCase& subject, Findings& findings) {
  const PartitionSet unregistered = subject.Partitions(
      [](const PartitionFacts& each) { return !each.storage->found_by.metastore && each.directory.bytes > 0; });
  if (unregistered.empty()) return;
  Finding finding = subject.About(unregistered, subject.options.engines_assumed ? Severity::kNote : Severity::kWarning);
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    if (context.reading.partitions == PartitionSource::kMetastore && !context.reading.discovers_partitions)
      AddEngine(finding, context.engine.name, Effect::kMissingRows, "reads only registered partitions");
  });
  if (finding.engines.empty()) return;
  finding.path = subject.facts.LocationOf(unregistered[0]);
  finding.message = fmt::format("only projection leads to {}, and {} not use it", subject.Extent(finding),
                                Listed(EnginesOf(finding)) + (finding.engines.size() == 1 ? " does" : " do"));
  finding.next_step =
      fmt::format("Register them too, as with: ALTER TABLE {} ADD {} LOCATION {}", HiveName(subject.table),
                  HivePartitionSpec(finding.partitions[0]), HiveString(finding.path));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "projection-ignored",
                        .summary = "projected partitions that a chosen engine does not see",
                        .summary_zh = "所选引擎看不到通过分区投影得到的分区",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true, .grouping = Grouping::kByRule}};

}  // namespace hivemend::projection_ignored
