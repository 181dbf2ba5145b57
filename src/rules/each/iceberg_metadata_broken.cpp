#include "rules/analysis/format_faults.h"

namespace hivemend::iceberg_metadata_broken {
namespace {

constexpr std::string_view kManual = R"(
The metastore points to one metadata file, which names a list of manifests, which name the files. If any of these is
gone or damaged, no query can be planned. That is an error.

A pointer is behind when two or more later versions descend from it, as after a restored metastore or a lost update.
Their rows are missing from every answer. That is a warning. One later version alone may be a commit that failed, and
versions written since the metastore was read or copied are expected, so neither is reported.

**What to do.** `plan repair`, given the table's full name, points it at its newest sound metadata, and says which commits
that loses. Restoring the lost file from a backup loses none.
)";

void Check(const TableCase& subject, Findings& findings) {
  if (subject.facts.format_faults.empty()) return;
  using enum FormatFault;
  const std::string back = "Restore that file, or point the table at its newest sound metadata.";
  AddFormatFindings(
      subject,
      {{kMetadataDamaged, "metadata", Severity::kError, Effect::kFails, "metadata file", "cannot be read", back},
       {kManifestLost, "manifest", Severity::kError, Effect::kFails, "manifest",
        "of its current snapshot cannot be read", back},
       {kPointerStale, "stale", Severity::kWarning, Effect::kMissingRows, "metadata file",
        "has come further than its metadata_location",
        "Unless it was put back on purpose, point it at that file, before the next write."}},
      findings);
}

}  // namespace

extern const Rule kRule{.name = "iceberg-metadata-broken",
                        .summary = "an Iceberg table's metadata is damaged, or its pointer is behind",
                        .summary_zh = "Iceberg 表的元数据损坏，或其指针已过时",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .ignores_statements = true}};

}  // namespace hivemend::iceberg_metadata_broken
