#include "rules/analysis/format_faults.h"

namespace hivemend::iceberg_column_misread {
namespace {

constexpr std::string_view kManual = R"(
Files from before a migration have no field ids, and Iceberg finds their columns by the table's name mapping, in exact
letter case. A column that it misses is NULL, and ids that another writer left overrule it.
A decimal of another scale is read with the wrong one, filters miss timestamps in milliseconds, days before 1582 move,
and a type that Iceberg does not promote fails. `IS NULL` finds nothing in a required column, and Trino 434's
`migrate` makes every column so. All are errors.

**What to do.** Add the file's spelling to the `names` of that field in `schema.name-mapping.default`. For the rest, do not
compact the table, which would write the wrong values for good. Read the old files by path, and insert their rows in place of
the misread ones.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.format_faults.empty()) return;
  using enum FormatFault;
  AddFormatFindings(
      subject,
      {{kColumnUnmapped, "mapping", Severity::kError, Effect::kNulls, "file",
        "with a column that Iceberg does not find",
        fmt::format("Add the file's name for it to the mapping: ALTER TABLE {} SET TBLPROPERTIES "
                    "('schema.name-mapping.default' = '...')",
                    HiveName(subject.table))},
       {kNullInRequired, "required", Severity::kError, Effect::kWrongValues, "file",
        "with NULLs in a required column, which IS NULL does not find",
        fmt::format("In Spark: ALTER TABLE {} ALTER COLUMN ... DROP NOT NULL", HiveName(subject.table))},
       {kColumnUnfit, "type", Severity::kError, Effect::kWrongValues, "file",
        "with a column that Iceberg reads wrongly",
        "Do not compact it. Read those files by path, and INSERT OVERWRITE their partitions with those rows."}},
      findings);
}

}  // namespace

extern const Rule kRule{.name = "iceberg-column-misread",
                        .summary = "a migrated file's column that Iceberg does not find, or reads wrongly",
                        .summary_zh = "迁移后的文件中，Iceberg 找不到或读错的列",
                        .manual = kManual,
                        .depth = Depth::kFooters,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true}};

}  // namespace hivemend::iceberg_column_misread
