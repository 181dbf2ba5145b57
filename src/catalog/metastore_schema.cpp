#include "catalog/metastore_schema.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/wording.h"

namespace hivemend {
namespace {

struct KnownTable {
  std::string_view name;
  std::string_view index;
  std::string_view needed_columns;  ///< Empty for a table that a check can do without.
};

constexpr auto kTables = std::to_array<KnownTable>({
    {"DBS", "DB_ID", "DB_ID NAME DB_LOCATION_URI"},
    {"TBLS", "TBL_ID", "TBL_ID DB_ID SD_ID TBL_NAME TBL_TYPE"},
    {"SDS", "SD_ID", "SD_ID CD_ID SERDE_ID LOCATION INPUT_FORMAT NUM_BUCKETS"},
    {"SERDES", "SERDE_ID", "SERDE_ID SLIB"},
    {"COLUMNS_V2", "CD_ID", "CD_ID COLUMN_NAME TYPE_NAME INTEGER_IDX"},
    {"PARTITIONS", "TBL_ID, PART_NAME", "PART_ID TBL_ID SD_ID PART_NAME"},
    {"PARTITION_KEYS", "TBL_ID", "TBL_ID PKEY_NAME PKEY_TYPE INTEGER_IDX"},
    {"TABLE_PARAMS", "TBL_ID", "TBL_ID PARAM_KEY PARAM_VALUE"},
    {"SERDE_PARAMS", "SERDE_ID", "SERDE_ID PARAM_KEY PARAM_VALUE"},
    {"PARTITION_PARAMS", "PART_ID", "PART_ID PARAM_KEY PARAM_VALUE"},
    {"CDS", "CD_ID"},
    {"PARTITION_KEY_VALS", "PART_ID"},
    {"BUCKETING_COLS", "SD_ID"},
    {"SORT_COLS", "SD_ID"},
    {"SD_PARAMS", "SD_ID"},
    {"TAB_COL_STATS", "TBL_ID"},
    {"PART_COL_STATS", "PART_ID"},
    {"DATABASE_PARAMS"},
    {"CTLGS"},
    {"FUNCS"},
    {"FUNC_RU"},
    {"IDXS"},
    {"INDEX_PARAMS"},
    {"KEY_CONSTRAINTS"},
    {"SCHEMA_VERSION"},
    {"SEQUENCE_TABLE"},
    {"NOTIFICATION_LOG"},
    {"NOTIFICATION_SEQUENCE"},
    {"VERSION"},
});

}  // namespace

bool IsKeptTable(std::string_view upper_case_name) {
  return std::ranges::contains(kTables, upper_case_name, &KnownTable::name) || upper_case_name.starts_with("SKEWED_") ||
         upper_case_name.ends_with("_PRIVS");
}

Strings NeededTables() {
  Strings names;
  for (const KnownTable& table : kTables) {
    if (!table.needed_columns.empty()) names.emplace_back(table.name);
  }
  return names;
}

bool IsReadByRules(std::string_view upper_case_name) {
  return Contains(NeededTables(), upper_case_name) || Contains({"CDS", "BUCKETING_COLS", "SORT_COLS", "TAB_COL_STATS",
                                                                "PART_COL_STATS", "IDXS", "SCHEMA_VERSION", "VERSION"},
                                                               upper_case_name);
}

std::string QualifiedDatabase(std::string_view catalog, std::string_view name) {
  return catalog.empty() || catalog == "hive" ? std::string(name) : fmt::format("@{}#{}", catalog, name);
}

Result<MetastoreSchema> MetastoreSchema::Read(const SqliteDatabase& database) {
  HM_ASSIGN(SqliteStatement query, database.Prepare("SELECT upper(t.name), upper(c.name) FROM sqlite_schema t, "
                                                    "pragma_table_info(t.name) c WHERE t.type = 'table'"));
  MetastoreSchema schema;
  HM_TRY(query.Run({}, [&](const SqliteStatement& row) {
    schema.names_.emplace(row.Text(0));
    schema.names_.insert(fmt::format("{}.{}", row.Text(0), row.Text(1)));
  }));
  Strings missing;
  for (const KnownTable& table : kTables) {
    if (table.needed_columns.empty()) continue;
    if (!schema.Has(table.name)) {
      missing.emplace_back(table.name);
      continue;
    }
    for (const std::string_view column : Split(table.needed_columns, ' ')) {
      if (!schema.Has(table.name, column)) return Invalid("the table {} lacks the column {}", table.name, column);
    }
  }
  if (missing.empty()) return schema;
  return Invalid("it lacks the metastore's {} {}", Agree(missing, "table", "tables"), Listed(missing, kTables.size()));
}

bool MetastoreSchema::Has(std::string_view table, std::string_view column) const {
  return names_.contains(std::string(table).append(".").append(column));
}

Status CreateIndexes(SqliteDatabase& database, const MetastoreSchema& schema, const Strings& needless) {
  for (const KnownTable& table : kTables) {
    if (table.index.empty() || !schema.Has(table.name) || Contains(needless, table.name)) continue;
    HM_TRY(database.Execute(fmt::format("CREATE INDEX {0}_KEY ON {0} ({1})", table.name, table.index)));
  }
  return {};
}

}  // namespace hivemend
