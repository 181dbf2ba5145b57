#include "rules/rule.h"
#include "rules/statement_case.h"
#include "sql/insert_fit.h"
#include "types/decimal.h"

namespace hivemend::untyped_decimal_literal {
namespace {

constexpr std::string_view kManual = R"(
Spark types `0.00` as `decimal(2,2)`, which has no digit before the point. Hive 1.2 takes zero to need one: its ORC
writer, which Spark 2 uses for `STORED AS ORC`, [drops the value](orc-decimal-lost.md), and its reader gives NULL.

A zero is reported when only literals below 1 decide the type of a column that is written, also through subqueries,
`CASE` and `UNION`. One beside a wider value, as in `COALESCE(amount, 0.00)`, takes that value's type and is safe. So
is one inserted into a column that the metastore shows to be wider. It is a warning, or a note when the new table is
not ORC, or is written by Spark's own writer and Hive 1.2 is not among the engines.

**What to do.** `CAST(0.00 AS DECIMAL(3,2))`, which `preview --fix` writes, unless a Hive before 2.3 runs the script
and takes the literal for a double. At 38 decimal places it gives up the last, since no type is wider. Or change the
writer: `USING ORC` in place of `STORED AS ORC` in Spark 2.4, or Spark 3 and Hive 2.3 and later, which keep the zero.
)";

constexpr std::string_view kWriterCures =
    "Or change the writer: Spark 2.4 keeps the zero with USING ORC, and Spark 3 and Hive 2.3 and later always do.";

Finding About(const StatementCase& subject, const Expression& zero, const QualifiedName& table,
              const std::string& column) {
  const int scale = zero.type.value_or(Type()).scale;
  Finding finding = subject.At(zero.at, Severity::kWarning, table.FullName());
  if (!column.empty()) finding.columns = {column};
  finding.cause = column;
  finding.message = fmt::format("Spark types this zero as decimal({0},{0}), which Hive 1.2's ORC writer drops", scale);
  const int kept = std::min(scale, Decimal::kMaxDigits - 1);
  const std::string literal = zero.editable ? std::string(subject.script.Slice(zero.at))
                                            : "0." + std::string(static_cast<std::size_t>(kept), '0');
  finding.alternative = fmt::format("CAST({} AS DECIMAL({},{}))", literal, kept + 1, kept);
  // Before 2.3, Hive takes the literal for a double, and a cast would narrow the column.
  const bool is_fixed = zero.editable && !subject.engine.ddl.takes_fraction_for_double;
  if (is_fixed) finding.fix = {{zero.at, finding.alternative}};
  finding.next_step = fmt::format("Give it a type{}. {}", is_fixed ? "; `preview --fix` does that" : "", kWriterCures);
  return finding;
}

bool IsSafeWriter(const StatementCase& subject, const CreateTable& create) {
  const std::string format =
      Lower(create.provider + create.format.stored_as + create.format.input_format + create.format.serde);
  if (!format.empty() && format != "hive" && !format.contains("orc")) return true;
  return create.provider.contains("orc") &&
         !std::ranges::contains(subject.options.engines, "hive-1.2", &EngineProfile::name);
}

void CheckCreate(const StatementCase& subject, const CreateTable& create, Findings& findings) {
  for (const ResultColumn& column : subject.shapes.Of(*create.query).columns) {
    for (const Expression* zero : column.zeros) {
      findings.push_back(About(subject, *zero, create.table, column.name));
      if (IsSafeWriter(subject, create)) findings.back().severity = Severity::kNote;
    }
  }
}

void CheckInsert(const StatementCase& subject, const InsertTarget& target, Findings& findings) {
  const ResultShape& shape = subject.shapes.Of(*target.query);
  const Table* table = subject.tables(target.table.FullName());
  const Strings filled = FitOf(target, table, shape).filled;
  for (std::size_t i = 0; i < shape.columns.size(); ++i) {
    const ResultColumn& column = shape.columns[i];
    const std::string& name = filled.size() == shape.columns.size() ? filled[i] : column.name;
    const std::optional<std::size_t> place = table == nullptr ? std::nullopt : FindField(table->columns(), name);
    const Type* type = place ? &table->columns()[*place].type : nullptr;
    const bool is_orc = table == nullptr || table->storage->input_format.contains("Orc");
    if (!is_orc || (type != nullptr && (type->kind != Kind::kDecimal || type->precision > type->scale))) continue;
    for (const Expression* zero : column.zeros) {
      Finding& finding = findings.emplace_back(About(subject, *zero, target.table, name));
      if (type == nullptr) continue;
      finding.message =
          fmt::format("this zero goes into {} {}, from which Hive 1.2's ORC writer drops it", name, ToString(*type));
      finding.next_step = fmt::format(
          "A cast would not help: widen the column to have a digit before the decimal point. {}", kWriterCures);
      finding.alternative.clear();
      finding.fix.clear();
    }
  }
}

void Check(const StatementCase& subject, Findings& findings) {
  if (const auto* create = subject.statement.If<CreateTable>(); create != nullptr && create->query)
    CheckCreate(subject, *create, findings);
  if (const auto* insert = subject.statement.If<Insert>()) {
    for (const InsertTarget& target : insert->targets) CheckInsert(subject, target, findings);
  }
}

}  // namespace

extern const Rule kRule{.name = "untyped-decimal-literal",
                        .summary = "a literal such as `0.00` written to a table",
                        .summary_zh = "向表中写入 `0.00` 这类未指定类型的字面量",
                        .manual = kManual,
                        .check_statement = Check};

}  // namespace hivemend::untyped_decimal_literal
