#include "rules/rule.h"

namespace hivemend::bucket_mismatch {
namespace {

constexpr std::string_view kManual = R"(
A bucketed table promises which file holds which rows. The promise is broken by a partition with other bucket columns
or an unrelated count, by a file named for a bucket that does not exist, or by files without bucket numbers that are
not one for each bucket. Trino and Presto refuse such a table: an error. Elsewhere `SELECT *` is right, and bucket
joins and sampling are not: a warning. Tables bucketed by Spark, which hashes in its own way, are left alone.

Only names and counts are checked, and not whether each row is in its bucket.

**What to do.** Write those partitions again with Hive or Trino, or declare the table `NOT CLUSTERED`.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.kind != TableKind::kPlain || subject.table.storage->buckets <= 0) return;
  const auto fault = [&](const PartitionFacts& each) {
    return BucketFault(subject.table, *each.storage, each.buckets);
  };
  const PartitionSet broken = subject.Partitions([&](const PartitionFacts& each) { return !fault(each).empty(); });
  if (broken.empty()) return;
  Finding finding = subject.About(broken, Severity::kWarning);
  for (const EngineProfile& engine : subject.options.engines) {
    if (!engine.checks_buckets) continue;
    AddEngine(finding, engine.name, Effect::kFails, "checks the buckets before it reads");
    finding.RaiseTo(Severity::kError);
  }
  finding.columns = subject.table.storage->bucket_columns;
  finding.path = subject.facts.LocationOf(broken[0]);
  finding.message = fmt::format("in {}, {}", subject.Extent(finding), fault(subject.facts.partitions[broken[0]]));
  finding.next_step = fmt::format("Write that data again with Hive or Trino, or: ALTER TABLE {} NOT CLUSTERED",
                                  HiveName(subject.table));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "bucket-mismatch",
                        .summary = "files or partitions that do not fit the table's buckets",
                        .summary_zh = "文件或分区与表的分桶不符",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check};

}  // namespace hivemend::bucket_mismatch
