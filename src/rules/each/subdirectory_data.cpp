#include "rules/rule.h"

namespace hivemend::subdirectory_data {
namespace {

constexpr std::string_view kManual = R"(
A Hive `UNION ALL` leaves each branch's files in a sub-directory of the table or partition. Hive reads ORC there;
Spark and Trino skip those files with no error, and some readers fail on the directory.

**What to do.** Move the files up, or write the partition again without sub-directories. If an engine is set to
recurse, say so with `--set`, as in `--set trino-434:hive.recursive-directories=true`.
)";

void Check(const TableCase& subject, Findings& findings) {
  const Symptoms symptoms = subject.Where(
      [](const Symptom& each) { return each.kind == Symptom::Kind::kSkipped || each.IsRefusal(Cause::kSubdirectory); });
  if (symptoms.empty()) return;
  Finding finding = subject.Summarise(symptoms);
  DirectoryFacts nested{.presence = Presence::kPresent, .rows_exact = true};
  for (const Layout* layout : subject.Layouts([](const Layout& each) { return each.traits.placement.nested; })) {
    nested.files += static_cast<std::uint32_t>(layout->files);
    nested.bytes += layout->bytes;
    nested.rows += layout->counts.rows;
    nested.rows_exact = nested.rows_exact && layout->counts.rows_exact;
  }
  finding.message = fmt::format("sub-directories of {} hold {}", subject.Extent(finding), Contents(nested));
  finding.next_step = "Move those files up into the location itself, or rewrite the data without sub-directories.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "subdirectory-data",
                        .summary = "rows in sub-directories, which some engines skip",
                        .summary_zh = "数据位于子目录中，部分引擎会跳过",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::subdirectory_data
