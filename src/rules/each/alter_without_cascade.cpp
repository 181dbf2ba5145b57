#include "rules/rule.h"
#include "rules/statement_case.h"
#include "sql/ddl_text.h"

namespace hivemend::alter_without_cascade {
namespace {

constexpr std::string_view kManual = R"(
A column change without `CASCADE` leaves every existing partition with [the old columns](partition-columns-stale.md).
Nothing shows until one of them is written again, as a backfill does: Hive then reads NULL for the new column.
Repeating the statement with `CASCADE` later does nothing.

With no metastore it is a note. With one it is a warning when the table has partitions there, and is not reported when
it has none. It is a note again if the script goes on to fill the table and writes only to new partitions.

**What to do.** Add `CASCADE`. Spark does not support it, so run the statement in Hive. Where `CASCADE` would not make
the change safe, as for a reorder, the finding gives another way.
)";

void Check(const StatementCase& subject, Findings& findings) {
  const auto* alter = subject.statement.If<AlterTable>();
  if (alter == nullptr || !alter->ChangesColumns() || alter->cascade || !alter->partition.empty()) return;
  const Strings& stale = subject.effects.stale_partitions;
  if (stale.empty() && (subject.effects.ran || !subject.effects.refusal.empty())) return;
  Finding finding = subject.About(stale.empty() ? Severity::kNote : Severity::kWarning);
  finding.alternative = WithCascade(*alter);
  if (stale.empty() && finding.alternative.empty()) return;
  finding.partition_count = stale.size();
  finding.partitions.append_range(std::span(stale).first(std::min(stale.size(), Finding::kMaxPartitionsNamed)));
  finding.message =
      fmt::format("without CASCADE, the old columns stay on {}, so data that is written there later is misread",
                  stale.empty() ? "any partitions that it has" : Count(stale.size(), "partition"));
  finding.next_step = subject.engine.ddl.is_athenas
                          ? "Athena has no CASCADE: use `hivemend plan alter`, which changes the partitions too."
                      : subject.engine.ddl.is_modelled && !subject.engine.ddl.has_cascade
                          ? "Spark does not support CASCADE: run the statement in Hive."
                          : "Add CASCADE.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "alter-without-cascade",
                        .summary = "a column change that leaves partitions with the old columns",
                        .summary_zh = "修改列时未加 CASCADE，分区仍是旧的列",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::alter_without_cascade
