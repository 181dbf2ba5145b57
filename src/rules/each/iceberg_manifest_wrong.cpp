#include "rules/analysis/format_faults.h"

namespace hivemend::iceberg_manifest_wrong {
namespace {

constexpr std::string_view kManual = R"(
Engines trust a manifest. They answer `count(*)` from its counts, skip files by its bounds, and look for a footer where its
size says. A file that is listed twice is read twice. All are errors.

Bounds are compared for integers, decimals, dates and Parquet's timestamps, and counts for Parquet, ORC and Avro
files of up to 1 MiB. A migration gets bounds wrong for timestamps in milliseconds and for decimals of another scale. A
wrong size means that the file was replaced.

**What to do.** Rewriting the files, with no filter, gives true counts and bounds. For a file that is listed twice, go back
to the snapshot before the second `add_files`. A file that was replaced must be restored.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.format_faults.empty()) return;
  using enum FormatFault;
  const std::string rewrite =
      ProcedureCall(subject.table, "rewrite_data_files", ", options => map('rewrite-all', 'true')");
  AddFormatFindings(
      subject,
      {{kListedTwice, "twice", Severity::kError, Effect::kExtraRows, "data file", "listed twice, and so read twice",
        "Go back to the snapshot before it was added again: " +
            ProcedureCall(subject.table, "rollback_to_snapshot", ", snapshot_id => ID")},
       {kSizeWrong, "size", Severity::kError, Effect::kFails, "file", "of another size than recorded",
        "Restore the file that was committed, and insert the rows of this one."},
       {kCountWrong, "count", Severity::kError, Effect::kWrongValues, "file", "with other counts than recorded",
        rewrite},
       {kBoundsWrong, "bounds", Severity::kError, Effect::kMissingRows, "file", "that a filter may wrongly skip",
        "Unless iceberg-column-misread names it too: " + rewrite}},
      findings);
}

}  // namespace

extern const Rule kRule{.name = "iceberg-manifest-wrong",
                        .summary = "an Iceberg manifest that its files contradict",
                        .summary_zh = "Iceberg 清单与其文件不符",
                        .manual = kManual,
                        .depth = Depth::kFooters,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true}};

}  // namespace hivemend::iceberg_manifest_wrong
