#include "rules/rule.h"
#include "sql/ddl_text.h"

namespace hivemend::path_location_split {
namespace {

constexpr std::string_view kManual = R"(
Spark keeps a table's directory in the serde parameter `path`, beside LOCATION. A rename in Hive moves LOCATION alone.
Hive and Trino then read one directory, and Spark reads and writes the other, with no error on either side.

| State | Severity |
|---|---|
| Unpartitioned, and a chosen engine misses or gains rows | error |
| Partitioned, with partitions already under the old directory, where a new table of the old name would destroy them | error |
| Nothing differs yet, but Spark's next write will go to `path` | warning |
| A `path` inherited by `CREATE TABLE LIKE`, which only Spark 2.4 reads, when that is not chosen | note |

Spark's placeholder LOCATION and table formats such as Delta are not reported.

**What to do.** If `path` holds nothing, [`plan repair`](../runbooks.md#split-tables) sets it to LOCATION. If it holds
files, that would hide them: the plan shows both directories, and merges them once you choose which to `--keep`.)";

void JudgeUnpartitioned(const TableCase& subject, const DirectoryFacts& at_path, Finding& finding) {
  const DirectoryFacts at_location = subject.facts.Totals();
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    const Strings& reads = context.reading.locations;
    const std::string& name = context.engine.name;
    const bool reads_path = Contains(reads, subject.table.spark_path);
    if (reads.size() > 1) {
      if (at_path.presence == Presence::kAbsent)
        AddEngine(finding, name, Effect::kFails, "looks for `path` too, which does not exist");
      if (at_path.files > 0)
        AddEngine(finding, name, Effect::kExtraRows, "reads both directories, and refuses to write");
    } else if (reads_path && at_location.files > 0) {
      AddEngine(finding, name, Effect::kMissingRows, "reads only `path`");
    } else if (!reads_path && at_path.files > 0 && !SparkProvider(subject.table).empty()) {
      AddEngine(finding, name, Effect::kMissingRows, "reads only LOCATION");
    }
    if (reads_path) finding.RaiseTo(Severity::kWarning);
  });
  if (!finding.engines.empty()) finding.RaiseTo(Severity::kError);
}

std::string NextStep(const Table& table, const SplitPath& split) {
  const std::string repoint = RepointPath(table);
  if (!split.partitions_within.empty()) return "Move those partitions under LOCATION, then in Hive: " + repoint;
  if (SparkProvider(table).empty() || !split.owners.empty())
    return "Check that no row of this table was written to `path`, then in Hive: " + repoint;
  if (split.directory.presence == Presence::kUnknown) return "Check the files under `path` before you change it.";
  return (split.directory.files > 0 ? "Decide which directory has the correct rows, and run `hivemend plan repair "
                                      "--keep`. Or move them to LOCATION by hand, then in Hive: "
                                    : "In Hive: ") +
         repoint;
}

void Check(const TableCase& subject, Findings& findings) {
  const Table& table = subject.table;
  if (!subject.facts.split_path) return;
  const SplitPath& split = *subject.facts.split_path;
  const bool is_sparks = !SparkProvider(table).empty();
  // Only Spark writes such a table, so its `path` matters whichever engines are chosen.
  Finding finding = subject.About(split.partitions_within, is_sparks ? Severity::kWarning : Severity::kNote);
  finding.path = table.spark_path;
  if (!table.IsPartitioned()) JudgeUnpartitioned(subject, split.directory, finding);
  if (!split.partitions_within.empty()) {
    finding.RaiseTo(Severity::kError);
    finding.message =
        fmt::format("Spark put {} under the old `path`, where dropping a table of the old name deletes them",
                    subject.Extent(finding));
  } else if (!is_sparks) {
    finding.message = "it inherited a serde `path` that names another directory than its LOCATION";
  } else if (table.IsPartitioned()) {
    finding.message = "Spark will put new partitions under the serde `path`, which is not its LOCATION";
  } else {
    finding.message = "Spark reads and writes the serde `path`, and other engines LOCATION, which is another directory";
  }
  finding.evidence.Set("location", table.location)
      .Set("location_holds", Contents(subject.facts.Totals()))
      .Set("path_holds", Contents(split.directory));
  if (!split.owners.empty()) finding.evidence.Set("path_also_used_by", split.owners);
  finding.next_step = NextStep(table, split);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{
    .name = "path-location-split",
    .summary = "the serde's `path` differs from LOCATION",
    .summary_zh = "serde 的 `path` 与 LOCATION 不一致",
    .manual = kManual,
    .depth = Depth::kListing,
    .check_table = Check,
    .traits = {.is_caused_by_ddl = true, .judges_whole_table = true, .is_cured_by_repointing_path = true}};

}  // namespace hivemend::path_location_split
