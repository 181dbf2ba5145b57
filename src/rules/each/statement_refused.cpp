#include "rules/rule.h"
#include "rules/statement_case.h"

namespace hivemend::statement_refused {
namespace {

constexpr std::string_view kManual = R"(
The engine or the metastore would refuse the statement. `preview` leaves the table as it was and continues, where a
real script would stop. It is a warning when a change of columns makes a script under `--sql-dir` fail.

A syntax error is reported with no metastore too. SQL that `preview` cannot parse, and that may be valid, is listed as not
checked instead.

The metastore refuses most changes of type, and so most reorders, while
`hive.metastore.disallow.incompatible.col.type.changes` is on: its default from Hive 2. When the site's files and
`--conf` do not give that setting, the statement is previewed as if it ran, with a note.

**What to do.** The message gives the reason. A setting that turns a refusal off does not make the change safe: put
its `SET` in the script, and preview again.
)";

Finding OfSyntax(const StatementCase& subject, const SyntaxError& error) {
  Finding finding = subject.At(error.at, Severity::kError, "");
  finding.message = "syntax error: " + error.message;
  finding.cause = error.message;
  finding.evidence.Set("syntax_error", true);
  finding.next_step =
      "Correct the statement. If your engine takes it as it is, put `-- hivemend:ignore not-checked` before it.";
  return finding;
}

void Check(const StatementCase& subject, Findings& findings) {
  const StatementEffects& effects = subject.effects;
  if (effects.syntax_error != nullptr) return findings.push_back(OfSyntax(subject, *effects.syntax_error));
  if (effects.refusal.empty() && effects.refusal_by_default.empty()) return;
  const bool certain = !effects.refusal.empty();
  Finding finding = subject.About(certain ? Severity::kError : Severity::kNote);
  finding.message = certain
                        ? fmt::format("{} would {}: {}", subject.engine.name,
                                      effects.ran ? "make the change, and then fail" : "refuse it", effects.refusal)
                        : "a metastore with default settings would refuse the statement: " + effects.refusal_by_default;
  finding.next_step = certain ? "Correct the statement. A real run would stop here; the preview continues."
                              : "Give your metastore's setting with --conf "
                                "hive.metastore.disallow.incompatible.col.type.changes=true or false.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "statement-refused",
                        .summary = "a statement that the engine or the metastore would refuse",
                        .summary_zh = "引擎或元数据服务会拒绝该语句",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::statement_refused
