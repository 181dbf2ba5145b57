#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::orphan_data {
namespace {

constexpr std::string_view kManual = R"(
Directories under the warehouse's root or a database's that nothing in the metastore points to: what `DROP` leaves of
an external or split table. The search runs when `check` is given no table, database or partition filter.

An orphan with files is a warning; an empty one, or a job's staging directory, is a note. A directory that could not
be listed completely is never called an orphan. From a dump or snapshot the finding gives the copy's age, since a
table made after it looks the same. So does one that belongs to another metastore.

`preview` reports what a `DROP` or `SET LOCATION` would leave behind: a note for an external table, else a warning.

**What to do.** Make sure that no other metastore owns the directory. [`plan
clean`](../moving-files.md#clearing-garbage) then moves it into a quarantine, and `purge` deletes it later.
)";

void CheckWarehouse(const WarehouseFacts& warehouse, Findings& findings) {
  for (const Orphan& orphan : warehouse.orphans) {
    const DirectoryFacts& directory = orphan.directory;
    Finding finding{.severity = directory.files == 0 || orphan.staging ? Severity::kNote : Severity::kWarning,
                    .path = orphan.location,
                    .message = fmt::format("no table or partition points to this {}directory, which holds {}",
                                           orphan.staging ? "staging " : "", Contents(directory)),
                    .next_step =
                        "Make sure that no newer table and no other metastore owns it, then move it aside with "
                        "`hivemend plan clean`.",
                    .cause = orphan.location};
    finding.evidence.Set("files", directory.files).Set("bytes", directory.bytes);
    if (directory.newest > 0) {
      finding.evidence.Set("last_written", Timestamp{directory.newest}.ToString() + " UTC")
          .Set("age", Age(warehouse.now - directory.newest));
    }
    if (orphan.marked_as != TableKind::kPlain) finding.evidence.Set("table_format", NameOf(orphan.marked_as));
    if (const std::optional<std::int64_t> copied = warehouse.metastore_copied_at) {
      finding.evidence.Set("metastore_copy_age", Age(warehouse.now - *copied));
      if (directory.newest > *copied) finding.evidence.Set("written_after_metastore_copy", true);
    }
    findings.push_back(std::move(finding));
  }
}

void CheckLeftovers(const StatementCase& subject, Findings& findings) {
  for (const StatementEffects::Leftover& leftover : subject.effects.leftovers) {
    const bool seen = leftover.directory.presence != Presence::kUnknown;
    Finding finding = subject.About(leftover.expected ? Severity::kNote : Severity::kWarning);
    finding.table = leftover.table;
    finding.path = finding.cause = leftover.location;
    finding.message = fmt::format("the statement leaves {} behind, in a directory that no table points to",
                                  seen ? Contents(leftover.directory) : "any files");
    if (seen) finding.evidence.Set("files", leftover.directory.files).Set("bytes", leftover.directory.bytes);
    finding.next_step = "Move those files if you still need them, or remove them afterwards.";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const Rule kRule{.name = "orphan-data",
                        .summary = "directories that no LOCATION or `path` points to",
                        .summary_zh = "没有任何 LOCATION 或 `path` 指向的目录",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_warehouse = CheckWarehouse,
                        .check_statement = CheckLeftovers,
                        .traits = {.needs_orphans = true, .is_housekeeping = true}};

}  // namespace hivemend::orphan_data
