#include "catalog/thrift/record_rows.h"

#include <array>
#include <cmath>

#include "base/hash.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/metastore_schema.h"
#include "catalog/thrift/fields.h"

namespace hivemend {
namespace {

constexpr std::string_view kStatistics =
    " COLUMN_NAME COLUMN_TYPE LONG_LOW_VALUE LONG_HIGH_VALUE DOUBLE_LOW_VALUE DOUBLE_HIGH_VALUE BIG_DECIMAL_LOW_VALUE "
    "BIG_DECIMAL_HIGH_VALUE AVG_COL_LEN MAX_COL_LEN";

constexpr auto kTables = std::to_array<std::pair<std::string_view, std::string_view>>({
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

/// The unscaled value is a big-endian two's complement integer of any length.
double DecimalValue(const Record& decimal) {
  const std::string& bytes = decimal[field::statistics::kUnscaled].Text();
  long double value = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0 ? -1 : 0;
  for (const char byte : bytes) value = value * 256 + static_cast<unsigned char>(byte);
  return static_cast<double>(value / std::pow(10.0L, decimal[field::statistics::kScale].Integer()));
}

}  // namespace

RecordRows::Value::Value(const Record& record) {
  if (record.IsText()) {
    kind = Cell::Kind::kText;
    borrowed = &record.Text();
  } else if (record.IsSet()) {
    *this = Value(record.Integer());
  }
}

Status RecordRows::Begin(const std::string& version) {
  for (const auto& [table, listed] : kTables) {
    const std::string names = fmt::format("{}{}", listed, table.ends_with("_STATS") ? kStatistics : "");
    std::vector<CopyColumn> columns;
    for (const std::string_view name : Split(names, ' ')) columns.push_back({std::string(name)});
    HM_TRY(tables_.Create({"", std::string(table)}, std::move(columns)));
    HM_ASSIGN(RowInserter inserter, tables_.Inserter({"", std::string(table)}));
    inserters_.emplace(table, std::move(inserter));
  }
  Insert("VERSION", {version});
  return status_;
}

void RecordRows::Insert(std::string_view table, std::initializer_list<Value> values) {
  std::vector<Cell> cells;
  for (const Value& value : values)
    cells.push_back({value.kind, value.borrowed != nullptr ? *value.borrowed : value.owned});
  if (status_) status_ = inserters_.at(table).Insert(cells);
}

void RecordRows::AddParameters(std::string_view table, std::int64_t owner_id, const Record& parameters) {
  const Records& items = parameters.Items();
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) Insert(table, {owner_id, items[i], items[i + 1]});
}

void RecordRows::AddColumns(std::string_view table, std::int64_t owner_id, const Record& columns) {
  for (std::int64_t index = 0; const Record& column : columns.Items()) {
    Insert(table, {owner_id, column[field::column::kName], column[field::column::kType],
                   column[field::column::kComment], index++});
  }
}

std::int64_t RecordRows::AddColumnList(const Record& columns) {
  std::uint64_t hash = 0;
  for (const Record& column : columns.Items()) {
    for (const auto part : {field::column::kName, field::column::kType, field::column::kComment}) {
      hash = Hash(column[part].Text(), hash);
    }
  }
  std::int64_t& id = column_lists_[hash];
  if (id != 0) return id;
  id = ++last_id_;
  Insert("CDS", {id});
  AddColumns("COLUMNS_V2", id, columns);
  return id;
}

RecordRows::Value RecordRows::AddStorage(const Record& storage) {
  namespace part = field::storage;
  if (!storage.IsSet()) return {};
  const std::int64_t id = ++last_id_;
  const Record& serde = storage[part::kSerde];
  Insert("SDS", {id, AddColumnList(storage[part::kColumns]), id, storage[part::kLocation], storage[part::kInputFormat],
                 storage[part::kOutputFormat], storage[part::kBuckets], storage[part::kCompressed],
                 storage[part::kSubdirectories]});
  AddParameters("SD_PARAMS", id, storage[part::kParameters]);
  Insert("SERDES", {id, serde[field::serde::kName], serde[field::serde::kLibrary]});
  AddParameters("SERDE_PARAMS", id, serde[field::serde::kParameters]);
  for (std::int64_t index = 0; const Record& column : storage[part::kBucketColumns].Items()) {
    Insert("BUCKETING_COLS", {id, column, index++});
  }
  for (const Record& place : storage[part::kSkew][field::skew::kLocations].Items()) {
    if (place.IsText()) AddText("skewed location", place.Text());
  }
  for (std::int64_t index = 0; const Record& order : storage[part::kSortColumns].Items()) {
    Insert("SORT_COLS", {id, order[1], order[2], index++});
  }
  return id;
}

void RecordRows::AddFunction(const Record& function) {
  namespace part = field::function;
  const std::int64_t id = ++last_id_;
  Insert("FUNCS",
         {id, database_ids_[QualifiedDatabase(function[part::kCatalog].Text(), function[part::kDatabase].Text())],
          function[part::kName]});
  for (std::int64_t index = 0; const Record& resource : function[part::kResources].Items())
    Insert("FUNC_RU", {id, resource[part::kResourceUri], index++});
}

std::int64_t RecordRows::AddDatabase(const DatabaseName& name, const Record& database) {
  namespace part = field::database;
  const std::int64_t id = ++last_id_;
  database_ids_[QualifiedDatabase(name.catalog, name.name)] = id;
  Insert("DBS", {id, name.catalog.empty() ? Value() : name.catalog, name.name, database[part::kComment],
                 database[part::kLocation], database[part::kManagedLocation], database[part::kOwner]});
  AddParameters("DATABASE_PARAMS", id, database[part::kParameters]);
  return id;
}

std::int64_t RecordRows::AddTable(std::int64_t database_id, const std::string& name, const Record& table) {
  namespace part = field::table;
  const std::int64_t id = ++last_id_;
  Insert("TBLS", {id, database_id, AddStorage(table[part::kStorage]), name, table[part::kType], table[part::kOwner],
                  table[part::kCreated], table[part::kViewOriginal], table[part::kViewExpanded]});
  AddParameters("TABLE_PARAMS", id, table[part::kParameters]);
  AddColumns("PARTITION_KEYS", id, table[part::kPartitionKeys]);
  return id;
}

std::int64_t RecordRows::AddPartition(std::int64_t table_id, const std::string& name, const Record& partition) {
  namespace part = field::partition;
  const std::int64_t id = ++last_id_;
  Insert("PARTITIONS", {id, table_id, partition.IsSet() ? AddStorage(partition[part::kStorage]) : kUnreturnedDescriptor,
                        name, partition[part::kCreated]});
  AddParameters("PARTITION_PARAMS", id, partition[part::kParameters]);
  for (std::int64_t index = 0; const Record& value : partition[part::kValues].Items()) {
    Insert("PARTITION_KEY_VALS", {id, value, index++});
  }
  return id;
}

void RecordRows::AddStatistics(bool of_partition, std::int64_t owner_id, const Record& statistics) {
  namespace part = field::statistics;
  const Record& data = statistics[part::kData];
  const auto real = [](const Record& number) { return number.IsSet() ? fmt::to_string(number.Real()) : Value(); };
  const auto whole = [&](std::int16_t end) {
    const Record& moment = data[data[part::kDate].IsSet() ? part::kDate : part::kTimestamp][end];
    return Value(moment.IsSet() ? moment[1] : data[part::kLong][end]);
  };
  const auto decimal = [&](std::int16_t end) {
    const Record& number = data[part::kDecimal][end];
    return number.IsSet() ? fmt::to_string(DecimalValue(number)) : Value();
  };
  const Record& lengths = data[data[part::kString].IsSet() ? part::kString : part::kBinary];
  Insert(of_partition ? "PART_COL_STATS" : "TAB_COL_STATS",
         {owner_id, statistics[part::kColumn], statistics[part::kType], whole(part::kLow), whole(part::kHigh),
          real(data[part::kDouble][part::kLow]), real(data[part::kDouble][part::kHigh]), decimal(part::kLow),
          decimal(part::kHigh), real(lengths[part::kAverageLength]), lengths[part::kLongest]});
}

void RecordRows::AddEvent(const Record& event) {
  namespace part = field::event;
  Insert("NOTIFICATION_LOG", {event[part::kId], event[part::kTime], event[part::kType], event[part::kDatabase],
                              event[part::kTable], event[part::kMessage]});
}

void RecordRows::AddText(const std::string& what, const std::string& text) {
  if (text.contains('/')) Insert("HIVEMEND_TEXTS", {Record::OfText(what), Record::OfText(text)});
}

Status RecordRows::Finish() {
  inserters_.clear();
  return status_;
}

}  // namespace hivemend
