#include "rules/rule.h"

namespace hivemend::small_files {
namespace {

constexpr std::string_view kManual = R"(
A table or partition with 32 files or more that average under 8 MiB costs more to open than to read, and fills the
NameNode's memory. A bucketed one is allowed a file for each bucket. A note.

**What to do.** [`plan compact`](../compacting.md) merges Parquet, ORC and delimited text.
)";

constexpr std::uint32_t kManyFiles = 32;
constexpr std::uint64_t kSmallFile = std::uint64_t{8} << 20;

void Check(const TableCase& subject, Findings& findings) {
  DirectoryFacts total{.presence = Presence::kPresent};
  const PartitionSet crowded = subject.Partitions([&](const PartitionFacts& each) {
    const DirectoryFacts& directory = each.directory;
    if (directory.files < kManyFiles || std::cmp_less_equal(directory.files, each.storage->buckets) ||
        directory.bytes / directory.files >= kSmallFile)
      return false;
    total.files += directory.files;
    total.bytes += directory.bytes;
    return true;
  });
  if (crowded.empty()) return;
  Finding finding = subject.About(crowded, Severity::kNote);
  finding.message = fmt::format("the {} in {} average {}", Count(total.files, "file"), subject.Extent(finding),
                                ByteSize(total.bytes / total.files));
  finding.evidence.Set("files", total.files).Set("bytes", total.bytes);
  finding.next_step = fmt::format("Merge them: hivemend plan compact {}", ShellQuoted(subject.table.FullName()));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "small-files",
                        .summary = "directories that are worth compacting",
                        .summary_zh = "值得合并小文件的目录",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.ignores_statements = true, .is_housekeeping = true, .grouping = Grouping::kByRule}};

}  // namespace hivemend::small_files
