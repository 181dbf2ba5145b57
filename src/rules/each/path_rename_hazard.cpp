#include "rules/rule.h"

namespace hivemend::path_rename_hazard {
namespace {

constexpr std::string_view kManual = R"(
The managed table's serde `path` equals its LOCATION today. A rename in Hive would move the directory
and leave `path` behind, after which Spark reads no rows. A note.

**What to do.** Rename such tables in Spark, which moves both.
)";

void Check(const TableCase& subject, Findings& findings) {
  const Table& table = subject.table;
  if (!HasPlainFiles(subject.facts.kind) || table.spark_path.empty() || subject.facts.split_path ||
      !table.DropDeletesData() || SparkProvider(table).empty() || HasPlaceholderLocation(table)) {
    return;
  }
  findings.push_back({.path = table.spark_path,
                      .message = "a rename in Hive would move LOCATION and leave Spark's `path` behind",
                      .next_step = "Rename this table only in Spark."});
}

}  // namespace

extern const Rule kRule{.name = "path-rename-hazard",
                        .summary = "a rename in Hive would split `path` from LOCATION",
                        .summary_zh = "在 Hive 中改表名会使 `path` 与 LOCATION 分离",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::path_rename_hazard
