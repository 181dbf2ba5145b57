#include "catalog/copy/made_rows.h"

#include <array>
#include <cmath>

namespace hivemend {
namespace {

constexpr std::string_view kStatisticsColumns =
    " COLUMN_NAME COLUMN_TYPE LONG_LOW_VALUE LONG_HIGH_VALUE DOUBLE_LOW_VALUE DOUBLE_HIGH_VALUE BIG_DECIMAL_LOW_VALUE "
    "BIG_DECIMAL_HIGH_VALUE AVG_COL_LEN MAX_COL_LEN";

constexpr auto kMadeTables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"VERSION", "SCHEMA_VERSION"},
    {"DBS", "DB_ID CTLG_NAME NAME DESC DB_LOCATION_URI DB_MANAGED_LOCATION_URI OWNER_NAME"},
    {"DATABASE_PARAMS", "DB_ID PARAM_KEY PARAM_VALUE"},
    {"TBLS", "TBL_ID DB_ID SD_ID TBL_NAME TBL_TYPE OWNER CREATE_TIME VIEW_ORIGINAL_TEXT VIEW_EXPANDED_TEXT"},
    {"TABLE_PARAMS", "TBL_ID PARAM_KEY PARAM_VALUE"},
    {"PARTITION_KEYS", "TBL_ID PKEY_NAME PKEY_TYPE PKEY_COMMENT INTEGER_IDX"},
    {"PARTITIONS", "PART_ID TBL_ID SD_ID PART_NAME CREATE_TIME"},
    {"PARTITION_KEY_VALS", "PART_ID PART_KEY_VAL INTEGER_IDX"},
    {"PARTITION_PARAMS", "PART_ID PARAM_KEY PARAM_VALUE"},
    {"SDS",
     "SD_ID CD_ID SERDE_ID LOCATION INPUT_FORMAT OUTPUT_FORMAT NUM_BUCKETS IS_COMPRESSED IS_STOREDASSUBDIRECTORIES"},
    {"SD_PARAMS", "SD_ID PARAM_KEY PARAM_VALUE"},
    {"BUCKETING_COLS", "SD_ID BUCKET_COL_NAME INTEGER_IDX"},
    {"SORT_COLS", "SD_ID COLUMN_NAME ORDER INTEGER_IDX"},
    {"SERDES", "SERDE_ID NAME SLIB"},
    {"SERDE_PARAMS", "SERDE_ID PARAM_KEY PARAM_VALUE"},
    {"CDS", "CD_ID"},
    {"COLUMNS_V2", "CD_ID COLUMN_NAME TYPE_NAME COMMENT INTEGER_IDX"},
    {"TAB_COL_STATS", "TBL_ID"},
    {"PART_COL_STATS", "PART_ID"},
    {"FUNCS", "FUNC_ID DB_ID FUNC_NAME"},
    {"FUNC_RU", "FUNC_ID RESOURCE_URI INTEGER_IDX"},
    {"HIVEMEND_TEXTS", "WHAT TEXT"},
    {"NOTIFICATION_LOG", "EVENT_ID EVENT_TIME EVENT_TYPE DB_NAME TBL_NAME MESSAGE"},
});

}  // namespace

Status MadeRows::Begin(const std::string& version, std::optional<bool> latin1) {
  for (const auto& [table, listed] : kMadeTables) {
    const std::string names = fmt::format("{}{}", listed, table.ends_with("_STATS") ? kStatisticsColumns : "");
    std::vector<CopyColumn> columns;
    for (const std::string_view name : Split(names, ' ')) columns.push_back({std::string(name), "", latin1});
    HM_TRY(tables_.Create({"", std::string(table)}, std::move(columns)));
    HM_ASSIGN(RowInserter inserter, tables_.Inserter({"", std::string(table)}));
    inserters_.emplace(table, std::move(inserter));
  }
  InsertRow<Value>("VERSION", {version});
  return status_;
}

std::int64_t MadeRows::ColumnListId(std::uint64_t hash, const std::function<void(std::int64_t)>& add_columns) {
  std::int64_t& id = column_lists_[hash];
  if (id != 0) return id;
  id = NewId();
  InsertRow<Value>("CDS", {id});
  add_columns(id);
  return id;
}

double MadeRows::StatisticsDecimal(std::string_view unscaled, std::int64_t scale) {
  long double value = !unscaled.empty() && static_cast<signed char>(unscaled[0]) < 0 ? -1 : 0;
  for (const char byte : unscaled) value = value * 256 + static_cast<unsigned char>(byte);
  return static_cast<double>(value / std::pow(10.0L, scale));
}

void MadeRows::AddText(const std::string& what, const std::string& text) {
  if (text.contains('/')) InsertRow<Value>("HIVEMEND_TEXTS", {what, text});
}

Status MadeRows::Finish() {
  inserters_.clear();
  return status_;
}

}  // namespace hivemend
