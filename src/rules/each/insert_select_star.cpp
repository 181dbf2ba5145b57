#include "engines/table_reading.h"
#include "model/table_kind.h"
#include "rules/rule.h"
#include "rules/statement_case.h"
#include "sql/ddl_text.h"

namespace hivemend::insert_select_star {
namespace {

constexpr std::string_view kManual = R"(
`INSERT` fills columns by position. With `SELECT *` the positions are whatever order the source has on the day, so a
column moved or added there later shifts every value after it, or fails the job.

It is a warning when `*` selects a table's or a view's columns, and a note when the statement lists them in a
subquery. `CREATE TABLE AS SELECT` and `INSERT BY NAME` are not reported.

**What to do.** List the columns. With a metastore, `preview --fix` replaces `*` with the current column names, which
changes no result. It leaves `*` alone if a variable, a statement that was not understood or the choice of engine
could change those columns.
)";

std::string Expansion(const Select& select, const SelectItem& star, const ResultShape& shape) {
  const bool qualified = !star.expression.path.empty() || select.sources.size() > 1;
  Strings names;
  for (const ResultColumn& column : shape.columns) {
    if (column.name.empty() || (qualified && column.qualifier.empty())) return "";
    names.push_back((qualified ? PlainOrQuoted(column.qualifier) + "." : "") + PlainOrQuoted(column.name));
  }
  std::string list = Join(names, ", ");
  std::ranges::sort(names);
  return shape.complete && std::ranges::adjacent_find(names) == names.end() ? list : "";
}

/// Spark, an Avro schema or a table format may give a star other columns than the metastore lists.
bool IsSameInEveryEngine(const Table* table) {
  if (table == nullptr) return true;
  const TableKind kind = KindOf(*table);
  if (kind == TableKind::kView || kind == TableKind::kAcid) return true;
  return kind == TableKind::kPlain && !HasAvroSchemaProperty(*table) &&
         std::ranges::all_of(KnownEngines(), [&](const EngineProfile& engine) {
           const TableReading reading = ReadTableAs(engine, *table, "");
           return !reading.refusal && (reading.unknown.empty() || SparkProvider(*table).empty()) &&
                  std::ranges::equal(NamesOf(reading.columns), NamesOf(table->columns()), EqualsIgnoringCase) &&
                  std::ranges::equal(NamesOf(reading.keys), NamesOf(table->keys()), EqualsIgnoringCase);
         });
}

void CheckStar(const StatementCase& subject, const InsertTarget& target, const Select& select, const SelectItem& star,
               Findings& findings) {
  const ResultShape shape = subject.shapes.OfStar(select, star);
  const bool pinned = shape.complete && shape.starred.empty();
  const TextRange at = star.expression.at;
  Finding finding = subject.At(at, pinned ? Severity::kNote : Severity::kWarning, target.table.FullName());
  finding.cause = Join(shape.starred, " ");
  finding.message =
      pinned ? "the INSERT fills it by position from SELECT *, over a subquery that lists its columns"
             : fmt::format(
                   "the INSERT fills it by position from SELECT *, so a change to the columns of {} shifts its values",
                   shape.starred.empty() ? "the source" : Listed(shape.starred));
  const std::string list = Expansion(select, star, shape);
  finding.next_step = "List the columns.";
  const bool is_certain =
      subject.are_tables_certain && std::ranges::all_of(shape.starred, IsSameInEveryEngine, subject.tables);
  if (!list.empty() && star.expression.editable && is_certain) {
    // SELECT*FROM needs no spaces, and a list does.
    const auto gap = [&](std::size_t offset) {
      return IsWordCharacter(subject.script.text()[offset]) && IsAscii(subject.script.text()[offset]) ? " " : "";
    };
    finding.fix = {{at, gap(at.begin - 1) + list + gap(at.end)}};
    finding.alternative = list;
    finding.next_step = "Replace SELECT * with the column names; `preview --fix` does that.";
  }
  findings.push_back(std::move(finding));
}

void Check(const StatementCase& subject, Findings& findings) {
  const auto* insert = subject.statement.If<Insert>();
  if (insert == nullptr) return;
  for (const InsertTarget& target : insert->targets) {
    if (target.by_name) continue;
    for (const Select& select : target.query->branches) {
      for (const SelectItem& item : select.items) {
        if (item.is_star) CheckStar(subject, target, select, item, findings);
      }
    }
  }
}

}  // namespace

extern const Rule kRule{.name = "insert-select-star",
                        .summary = "an INSERT that fills columns by position from `SELECT *`",
                        .summary_zh = "INSERT 用 `SELECT *` 按位置写入各列",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::insert_select_star
