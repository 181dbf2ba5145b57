#include "rules/rule.h"

namespace hivemend::task_output_repeated {
namespace {

constexpr std::string_view kManual = R"(
When a task is run twice, by speculation or after a failure, Hive keeps the file of one attempt. If the job dies first,
or the store lists late, both stay: `000001_0` and `000001_1`. Every engine then returns that task's rows twice.

Two INSERTs can leave the same names with other rows, so the files must also have the same size, and the same first and
last 32 KiB.

**What to do.** Compare the two files, and move one out of the table's directory.
)";

void Check(const TableCase& subject, Findings& findings) {
  const std::vector<FileReference>& files = subject.facts.repeated_outputs;
  if (files.empty()) return;
  PartitionSet partitions;
  for (const FileReference& file : files) Append(partitions, file.partition);
  Finding finding = subject.About(partitions, Severity::kWarning);
  finding.path = files[0].location;
  finding.message = fmt::format("in {}, two attempts of a task left the same rows: {} too many",
                                subject.Extent(finding), Count(files.size(), "file"));
  subject.AddEveryEngine(finding, Effect::kExtraRows, "returns those rows twice");
  finding.next_step = "Compare the file with the other attempt's, and move it out of the table's directory.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "task-output-repeated",
                        .summary = "two attempts of one task, so that its rows are there twice",
                        .summary_zh = "同一任务两次尝试的输出都在，数据重复",
                        .manual = kManual,
                        .check_table = Check};

}  // namespace hivemend::task_output_repeated
