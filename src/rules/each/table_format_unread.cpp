#include "rules/rule.h"

namespace hivemend::table_format_unread {
namespace {

constexpr std::string_view kManual = R"(
hivemend does not judge the files of ACID and Hudi tables, but the metastore shows when an engine cannot.

- Spark does not know ACID's `base` and `delta` directories, and returns no rows and no error. Presto refuses the table.
- Spark reads a Hudi table that has no `spark.sql.sources.provider` as plain Parquet, with every version of each row.

It is a warning, or a note when the engines are only assumed.

**What to do.** Read ACID tables through Hive, as with the Hive Warehouse Connector. For Hudi, sync the table with
`hoodie.datasource.hive_sync.sync_as_datasource=true`, or set `spark.sql.hive.convertMetastoreParquet=false`.
)";

void Check(const TableCase& subject, Findings& findings) {
  const TableKind kind = subject.facts.kind;
  const bool passes_for_parquet = kind == TableKind::kHudi && SparkProvider(subject.table).empty() &&
                                  subject.table.storage->serde.ends_with("ParquetHiveSerDe");
  Finding finding{.severity = subject.options.engines_assumed ? Severity::kNote : Severity::kWarning};
  for (const EngineProfile& engine : subject.options.engines) {
    const bool is_spark = engine.family == Family::kSpark;
    if (kind == TableKind::kAcid && !engine.reads_acid)
      AddEngine(finding, engine.name, is_spark ? Effect::kMissingRows : Effect::kFails,
                is_spark ? "does not find the rows in base and delta directories" : "refuses transactional tables");
    if (passes_for_parquet && is_spark && engine.converts_parquet)
      AddEngine(finding, engine.name, Effect::kExtraRows, "reads every version of every file");
  }
  if (finding.engines.empty()) return;
  finding.message = fmt::format("{} cannot read this {} table correctly", Listed(EnginesOf(finding)),
                                passes_for_parquet ? "Hudi" : "ACID");
  finding.next_step = passes_for_parquet
                          ? "Sync the table with hoodie.datasource.hive_sync.sync_as_datasource=true, or set "
                            "spark.sql.hive.convertMetastoreParquet=false."
                          : "Read it through Hive, as with the Hive Warehouse Connector, or copy it to an external "
                            "table. If an engine never reads it, leave that out of --engine.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "table-format-unread",
                        .summary = "an ACID or Hudi table that a chosen engine reads as empty or doubled",
                        .summary_zh = "所选引擎把 ACID 或 Hudi 表读成空表或读出重复行",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::table_format_unread
