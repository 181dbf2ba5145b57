#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::drop_deletes_data {
namespace {

constexpr std::string_view kManual = R"(
`DROP` and `TRUNCATE` delete a managed table's directory, and those of its partitions wherever they are. This note
says how much that is, and whether the trash is skipped. Files that another table reads too are an error of
[location-shared](location-shared.md), and what stays behind is [orphan-data](orphan-data.md).

**What to do.** Nothing, if you intend to delete the data. To keep it, make the table external first.
)";

void Check(const StatementCase& subject, Findings& findings) {
  for (const StatementEffects::Removal& removal : subject.effects.removals) {
    const DirectoryFacts& directory = removal.directory;
    if (removal.moved || (directory.presence != Presence::kUnknown && directory.files == 0)) continue;
    Finding finding = subject.About(Severity::kNote);
    finding.table = removal.table;
    finding.path = removal.location;
    finding.partition_count = removal.partitions;
    finding.message =
        fmt::format("it deletes {}{}{}", directory.presence == Presence::kUnknown ? "the files" : Contents(directory),
                    removal.partitions == 0 ? "" : " in " + Count(removal.partitions, "partition"),
                    removal.skips_trash ? ", and skips the trash" : "");
    if (directory.presence != Presence::kUnknown)
      finding.evidence.Set("files", directory.files).Set("bytes", directory.bytes);
    finding.next_step = "Nothing, if you intend to delete that data.";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const Rule kRule{.name = "drop-deletes-data",
                        .summary = "what a DROP or TRUNCATE deletes",
                        .summary_zh = "DROP 或 TRUNCATE 会删除的数据",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::drop_deletes_data
