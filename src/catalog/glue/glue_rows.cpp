#include "catalog/glue/glue_rows.h"

#include "base/base64.h"
#include "base/hash.h"
#include "catalog/copy/copy_gaps.h"
#include "types/datetime.h"

namespace hivemend {

GlueRows::Value::Value(const Json& json)
    : MadeRows::Value(json.IsString() ? Borrowing(json.AsString())
                      : json.IsBool() ? MadeRows::Value(json.AsBool() ? 1 : 0)
                      : json.IsNull() ? MadeRows::Value()
                                      : MadeRows::Value(json.DumpExactly())) {}

void GlueRows::AddParameters(std::string_view table, std::int64_t owner_id, const Json& parameters) {
  for (const auto& [key, value] : parameters.Members()) Insert(table, {owner_id, key, value});
}

void GlueRows::AddColumns(std::string_view table, std::int64_t owner_id, const Json& columns) {
  for (std::int64_t index = 0; const Json& column : columns.Items())
    Insert(table, {owner_id, column["Name"], column["Type"], column["Comment"], index++});
}

std::int64_t GlueRows::AddStorage(const Json& storage) {
  const Json& columns = storage["Columns"];
  std::uint64_t hash = 0;
  for (const Json& column : columns.Items()) {
    for (const char* part : {"Name", "Type", "Comment"}) hash = Hash(column[part].AsString(), hash);
    for (const auto& [key, value] : column["Parameters"].Members()) AddText(key, value.AsString());
  }
  const std::int64_t id = NewId();
  const std::int64_t list = ColumnListId(hash, [&](std::int64_t owner) { AddColumns("COLUMNS_V2", owner, columns); });
  const Json& serde = storage["SerdeInfo"];
  Insert("SDS", {id, list, id, storage["Location"], storage["InputFormat"], storage["OutputFormat"],
                 storage["NumberOfBuckets"].AsInteger(), storage["Compressed"], storage["StoredAsSubDirectories"]});
  AddParameters("SD_PARAMS", id, storage["Parameters"]);
  Insert("SERDES", {id, serde["Name"], serde["SerializationLibrary"]});
  AddParameters("SERDE_PARAMS", id, serde["Parameters"]);
  for (std::int64_t index = 0; const Json& column : storage["BucketColumns"].Items())
    Insert("BUCKETING_COLS", {id, column, index++});
  for (std::int64_t index = 0; const Json& order : storage["SortColumns"].Items())
    Insert("SORT_COLS", {id, order["Column"], order["SortOrder"], index++});
  for (const Json& place : storage["AdditionalLocations"].Items()) AddText("additional location", place.AsString());
  for (const auto& [values, place] : storage["SkewedInfo"]["SkewedColumnValueLocationMaps"].Members())
    AddText("skewed location", place.AsString());
  return id;
}

std::int64_t GlueRows::AddDatabase(const Json& database) {
  const std::int64_t id = NewId();
  Insert("DBS", {id, Value(), database["Name"], database["Description"], database["LocationUri"], Value(), Value()});
  AddParameters("DATABASE_PARAMS", id, database["Parameters"]);
  return id;
}

std::int64_t GlueRows::AddTable(std::int64_t database_id, const std::string& name, const Json& table) {
  const std::int64_t id = NewId();
  Insert("TBLS", {id, database_id, table.IsNull() ? Value() : Value(AddStorage(table["StorageDescriptor"])), name,
                  GlueTableType(table), table["Owner"], GlueTime(table["CreateTime"]), table["ViewOriginalText"],
                  table["ViewExpandedText"]});
  AddParameters("TABLE_PARAMS", id, table["Parameters"]);
  AddColumns("PARTITION_KEYS", id, table["PartitionKeys"]);
  AddText("description of a table", table["Description"].AsString());
  // Athena keeps a view's query in Base64, between comment marks.
  constexpr std::string_view kViewMark = "/* Presto View: ";
  if (const std::string& text = table["ViewOriginalText"].AsString(); text.starts_with(kViewMark))
    AddText("query", FromBase64(Split(std::string_view(text).substr(kViewMark.size()), ' ')[0]).value_or(""));
  return id;
}

std::int64_t GlueRows::AddLink(std::int64_t database_id, const std::string& name, const std::string& query) {
  return AddTable(database_id, name, Json::Object{{"TableType", "VIRTUAL_VIEW"}, {"ViewExpandedText", query}});
}

std::int64_t GlueRows::AddPartition(std::int64_t table_id, const std::string& name, const Json& partition) {
  const std::int64_t id = NewId();
  const Json& storage = partition["StorageDescriptor"];
  Insert("PARTITIONS", {id, table_id, storage.IsNull() ? kUnreturnedDescriptor : AddStorage(storage), name,
                        GlueTime(partition["CreationTime"])});
  AddParameters("PARTITION_PARAMS", id, partition["Parameters"]);
  for (std::int64_t index = 0; const Json& value : partition["Values"].Items())
    Insert("PARTITION_KEY_VALS", {id, value, index++});
  return id;
}

void GlueRows::AddStatistics(bool of_partition, std::int64_t owner_id, const Json& statistics) {
  const auto data = [&](std::string_view kind) -> const Json& {
    return statistics["StatisticsData"][fmt::format("{}ColumnStatisticsData", kind)];
  };
  const auto whole = [&](const char* end) {
    return data("Date")[end].IsNull() ? Value(data("Long")[end]) : Value(GlueTime(data("Date")[end]) / kSecondsPerDay);
  };
  const auto decimal = [&](const char* end) {
    const Json& number = data("Decimal")[end];
    return number.IsNull()
               ? Value()
               : Value(fmt::to_string(StatisticsDecimal(FromBase64(number["UnscaledValue"].AsString()).value_or(""),
                                                        number["Scale"].AsInteger())));
  };
  const Json& lengths = data("String").IsNull() ? data("Binary") : data("String");
  Insert(of_partition ? "PART_COL_STATS" : "TAB_COL_STATS",
         {owner_id, statistics["ColumnName"], statistics["ColumnType"], whole("MinimumValue"), whole("MaximumValue"),
          data("Double")["MinimumValue"], data("Double")["MaximumValue"], decimal("MinimumValue"),
          decimal("MaximumValue"), lengths["AverageLength"], lengths["MaximumLength"]});
}

void GlueRows::AddFunction(std::int64_t database_id, const Json& function) {
  const std::int64_t id = NewId();
  Insert("FUNCS", {id, database_id, function["FunctionName"]});
  for (std::int64_t index = 0; const Json& resource : function["ResourceUris"].Items())
    Insert("FUNC_RU", {id, resource["Uri"], index++});
}

void GlueRows::AddAlteration(std::int64_t at, const std::string& table, const std::string& message) {
  const auto [database, name] = SplitTableName(table);
  Insert("NOTIFICATION_LOG", {NewId(), at, std::string("ALTER_TABLE"), database, name, message});
}

}  // namespace hivemend
