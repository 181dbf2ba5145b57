#include "rules/rule.h"

namespace hivemend::table_format_misregistered {
namespace {

constexpr std::string_view kManual = R"(
A table format keeps old versions of rows beside the current ones, and its own record of which count. Registered as
plain files, such a directory returns duplicates and deleted rows, or nothing. The signs are `base_N` and `delta_N_M`
directories, `_delta_log`, `.hoodie`, and `metadata/*.metadata.json`.

The other way round, an Iceberg table whose `metadata_location` is gone, or a Delta table without its log, cannot be
read or even dropped. Both are errors. Other rules judge an Iceberg table. The files of the rest are not judged.

**What to do.** Register the table with its format's own tool. If `metadata_location` is missing, `plan repair`
points the table at its newest sound metadata.
)";

void Check(const TableCase& subject, Findings& findings) {
  const TableFacts& facts = subject.facts;
  if (facts.metadata_pointer == Presence::kAbsent) {
    const bool iceberg = facts.kind == TableKind::kIceberg;
    findings.push_back(
        {.severity = Severity::kError,
         .path = iceberg ? std::string(Lookup(subject.table.parameters, kMetadataPointer)) : facts.DataLocation(),
         .message = iceberg ? "its Iceberg metadata_location does not exist" : "its Delta log does not exist",
         .evidence = Json::Object{{"format", NameOf(facts.kind)}},
         .next_step =
             iceberg ? "Restore that file, or point the table at its newest sound metadata." : "Restore _delta_log.",
         .cause = "pointer"});
  }
  if (!HasPlainFiles(facts.kind) || facts.format_marks.empty()) return;
  const auto& [kind, partitions] = *facts.format_marks.begin();
  Finding finding = subject.About(partitions, Severity::kError);
  for (const EngineProfile& engine : subject.options.engines) {
    const bool all_below = kind == TableKind::kAcid || kind == TableKind::kIceberg;
    if (kind == TableKind::kAcid && engine.family == Family::kHive)
      continue;  // Hive's ORC reader knows these directories.
    AddEngine(finding, engine.name, all_below ? Effect::kMissingRows : Effect::kExtraRows,
              all_below ? "does not find the rows in the format's directories" : "reads every version of every file");
  }
  finding.path = facts.DataLocation();
  finding.message = fmt::format("its directory holds {} data, but it is registered as plain files", NameOf(kind));
  finding.next_step = fmt::format("Register it as {} with that format's own tool.", NameOf(kind));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "table-format-misregistered",
                        .summary = "ACID, Iceberg, Delta or Hudi data registered as plain files",
                        .summary_zh = "ACID、Iceberg、Delta 或 Hudi 的数据被注册为普通文件",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true}};

}  // namespace hivemend::table_format_misregistered
