#include "rules/analysis/format_faults.h"

namespace hivemend::iceberg_file_missing {
namespace {

constexpr std::string_view kManual = R"(
Queries that reach such a file fail. The usual causes are a bucket's lifecycle rule, `remove_orphan_files` beside a
running job, and the DROP of a table that shared the files.

**What to do.** Restore the file. Failing that, go back to a snapshot that is whole, which `SELECT * FROM db.t.snapshots`
lists. Dropping a data file's entry loses its rows, and dropping a delete file's entry brings deleted rows back, so
hivemend does neither.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.format_faults.empty()) return;
  using enum FormatFault;
  const std::string advice = "Restore it, or go back to a snapshot before it was added: " +
                             ProcedureCall(subject.table, "rollback_to_snapshot", ", snapshot_id => ID");
  AddFormatFindings(subject,
                    {{kDataFileLost, "data", Severity::kError, Effect::kFails, "data file",
                      "of its current snapshot cannot be read", advice},
                     {kDeleteFileLost, "deletes", Severity::kError, Effect::kFails, "delete file",
                      "of its current snapshot cannot be read", advice}},
                    findings);
}

}  // namespace

extern const Rule kRule{.name = "iceberg-file-missing",
                        .summary = "a data or delete file of an Iceberg table is gone or damaged",
                        .summary_zh = "Iceberg 表的数据文件或删除文件丢失或损坏",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true}};

}  // namespace hivemend::iceberg_file_missing
