#include "rules/analysis/format_faults.h"

namespace hivemend::iceberg_files_astray {
namespace {

constexpr std::string_view kManual = R"(
A file with rows that lies in a migrated table's directory, outside `data` and `metadata`, and that no snapshot holds, was
skipped by the migration or written by path afterwards. `remove_orphan_files` would delete it. That is a warning. It can be
told only until the first snapshot expires.

Spark's `migrate` leaves the files in the directory of a backup table, and `snapshot` and `add_files` in that of their source.
If that table is managed, its DROP destroys this one. That is an error.

**What to do.** Insert the rows that were left out. Make the other table external.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.format_faults.empty()) return;
  using enum FormatFault;
  AddFormatFindings(
      subject,
      {{kLeftOut, "left-out", Severity::kWarning, Effect::kMissingRows, "file",
        "with rows, in its directory and in no snapshot",
        fmt::format("Before anyone removes orphan files, read them by path and INSERT INTO {} their rows.",
                    HiveName(subject.table))},
       {kDroppedWithOther, "shared", Severity::kError, std::nullopt, "place",
        "with its files would be deleted by the DROP of another table",
        "Before anyone drops that one: ALTER TABLE ... SET TBLPROPERTIES ('EXTERNAL'='TRUE', "
        "'external.table.purge'='false')"}},
      findings);
}

}  // namespace

extern const Rule kRule{.name = "iceberg-files-astray",
                        .summary = "files that a migration left out, or that another table's DROP would delete",
                        .summary_zh = "迁移时遗漏的文件，或会随其他表的 DROP 被删除的文件",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true}};

}  // namespace hivemend::iceberg_files_astray
