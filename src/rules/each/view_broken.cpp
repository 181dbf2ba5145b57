#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::view_broken {
namespace {

constexpr std::string_view kManual = R"(
A view keeps the names of its tables and columns as text. Hive and Spark let those be dropped or renamed, and the view
then fails at its next query. It is a note if the script later replaces the view, or restores what it reads.

**What to do.** Replace or drop the view in the same script.
)";

void Check(const StatementCase& subject, Findings& findings) {
  for (const StatementEffects::BrokenView& broken : subject.effects.broken_views) {
    Finding finding = subject.About(Severity::kError);
    finding.table = broken.view;
    if (!broken.column.empty()) finding.columns = {broken.column};
    finding.cause = broken.table;
    finding.message = fmt::format("this view reads {}{}, which would no longer exist",
                                  broken.column.empty() ? "" : broken.column + " of ", broken.table);
    finding.next_step = "Replace or drop the view in the same script.";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const Rule kRule{.name = "view-broken",
                        .summary = "a statement that drops or renames what a view reads",
                        .summary_zh = "语句删除或重命名了视图所依赖的对象",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::view_broken
