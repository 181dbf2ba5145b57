#include "rules/rule.h"
#include "rules/statement_case.h"
#include "sql/ddl_text.h"

namespace hivemend::alter_without_cascade {
namespace {

constexpr std::string_view kManual = R"(
A change of columns without `CASCADE` leaves every existing partition on [the old list](partition-columns-stale.md).
Nothing shows until one of them is written again, as a backfill does: Hive then reads NULL for the new column.
Repeating the statement with `CASCADE` later does nothing.

With no metastore it is a note. With one it is a warning when the table has partitions there, and is not reported when
it has none. It is a note again if the script goes on to fill the table and writes only to new partitions.

**Cure.** Add `CASCADE`. Spark has none, so run the statement in Hive. Where `CASCADE` would not make the change safe,
as for a reorder, the finding gives another way.
)";

void Check(const StatementCase& subject, Findings& findings) {
  const auto* alter = subject.statement.If<AlterTable>();
  if (alter == nullptr || !alter->ChangesColumns() || alter->cascade || !alter->partition.empty()) return;
  const Strings& stale = subject.aftermath.stale_partitions;
  if (stale.empty() && (subject.aftermath.ran || !subject.aftermath.refusal.empty())) return;
  Finding finding = subject.About(stale.empty() ? Severity::kNote : Severity::kWarning);
  finding.alternative = WithCascade(*alter);
  if (stale.empty() && finding.alternative.empty()) return;
  finding.partition_count = stale.size();
  finding.partitions.append_range(std::span(stale).first(std::min(stale.size(), Finding::kMaxPartitionsNamed)));
  finding.message =
      fmt::format("without CASCADE, the old column list stays on {}, and misreads what is written there later",
                  stale.empty() ? "any partitions that it has" : Count(stale.size(), "partition"));
  finding.next_step = subject.engine.starts_with("spark") ? "Spark has no CASCADE: run it in Hive." : "Add CASCADE.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "alter-without-cascade",
                        .summary = "a change of columns that leaves partitions on the old list",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::alter_without_cascade
