#include "rules/analysis/positional_insert.h"
#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::insert_columns_reordered {
namespace {

constexpr std::string_view kManual = R"(
`INSERT` ignores the names in its select list. Where they are the target's columns in another order, each value goes
into the wrong column, with no error while the types convert. It takes a metastore to see this, unless the `INSERT`
lists its columns.

Two or more misplaced values are a warning, and a single one a note. `preview` also reports a change of columns that
does this to a script under `--sql-dir`, and `check` reports the scripts that do it today.

**What to do.** Select in the table's order. If the swap is intended, give each value its column's name with `AS`.
)";

void Check(const StatementCase& subject, Findings& findings) {
  const auto* insert = subject.statement.If<Insert>();
  if (insert == nullptr) return;
  for (const InsertTarget& target : insert->targets) {
    const Table* table = subject.tables(target.table.FullName());
    if (table == nullptr && target.columns.empty()) continue;
    const InsertFit fit = FitOf(target, table, subject.shapes.Of(*target.query));
    if (std::optional<Finding> finding = MisplacedValues(fit, target)) {
      finding->place = subject.script.PlaceOf(fit.misplaced[0].at.end > 0 ? fit.misplaced[0].at : target.table.at);
      findings.push_back(*std::move(finding));
    }
  }
}

}  // namespace

extern const Rule kRule{.name = "insert-columns-reordered",
                        .summary = "an INSERT that selects the target's columns in another order",
                        .summary_zh = "INSERT 所选列的顺序与目标表不同",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::insert_columns_reordered
