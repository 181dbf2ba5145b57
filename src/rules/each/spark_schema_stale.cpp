#include <algorithm>

#include "rules/rule.h"
#include "schema/spark_schema.h"

namespace hivemend::spark_schema_stale {
namespace {

constexpr std::string_view kManual = R"(
Spark keeps its own copy of the columns in `spark.sql.sources.schema`. For a table made with `USING` or `saveAsTable`
it reads only that copy, so it never sees an `ALTER` made in Hive. That is an error when Spark is chosen and the copies
differ in a name or type, and a warning when they differ only in order, which shifts a positional `INSERT`. For a Hive
serde table the metastore wins and Spark loses only letter case: a note. A copy that does not parse is an error.

**What to do.** [`plan repair`](../runbooks.md#second-column-lists) regenerates the property from the table's columns.
Make later column changes to such tables in Spark, or with `plan alter`.)";

/// The columns of `these` that `those` lacks, or has with another type.
void AddDiffering(const Fields& these, const Fields& those, Strings& names) {
  for (const Field& field : these) {
    const std::optional<std::size_t> other = FindField(those, field.name);
    if (!other || !SameType(field.type, those[*other].type)) AddOnce(names, Lower(field.name));
  }
}

void Check(const TableCase& subject, Findings& findings) {
  const Table& table = subject.table;
  if (!HasPlainFiles(subject.facts.kind) || !table.problem.empty() || !table.storage->columns->problem.empty() ||
      table.may_hide_columns)
    return;
  const Result<std::optional<SparkSchema>> schema = ReadSparkSchema(table.parameters);
  Finding finding;
  Effect effect = Effect::kFails;
  if (!schema) {
    finding.message = "Spark's schema in the table's properties is damaged: " + schema.error().message;
  } else {
    const std::optional<SparkSchema>& own = *schema;
    if (!own || subject.facts.kind == TableKind::kSparkOnly) return;
    const Fields spark = AsSparkKeepsThem(own->columns);
    const Fields real = AsSparkKeepsThem(table.columns());
    if (SameFields(spark, real)) return;
    AddDiffering(real, spark, finding.columns);
    AddDiffering(spark, real, finding.columns);
    effect = std::ranges::all_of(finding.columns, [&](const std::string& name) { return !FindField(spark, name); }) &&
                     !finding.columns.empty()
                 ? Effect::kNulls
                 : Effect::kWrongValues;
    finding.message = fmt::format("Spark's schema in the table's properties differs from the metastore's in {}",
                                  finding.columns.empty() ? "its order" : Listed(finding.columns));
    finding.evidence.Set("table_columns", ToString(table.columns())).Set("spark_columns", ToString(own->columns));
  }
  const bool obeyed =
      !schema || !SparkProvider(table).empty() || IsTrue(table.storage->serde_parameters, "respectSparkSchema");
  for (const EngineProfile& engine : subject.options.engines) {
    if (engine.family != Family::kSpark || !obeyed) continue;
    AddEngine(finding, engine.name, effect, schema ? "uses the columns from its own schema" : "cannot load the table");
    finding.RaiseTo(schema && finding.columns.empty() ? Severity::kWarning : Severity::kError);
  }
  finding.next_step = "Regenerate spark.sql.sources.schema from the table's columns; `hivemend plan repair` does that.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "spark-schema-stale",
                        .summary = "Spark's schema in the table's properties differs from the table's columns",
                        .summary_zh = "表属性中 Spark 的 schema 与表的列不一致",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check,
                        .traits = {.is_caused_by_ddl = true, .judges_whole_table = true}};

}  // namespace hivemend::spark_schema_stale
