#include "catalog/thrift/record_rows.h"

#include <array>
#include <cmath>

#include "base/hash.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/metastore_schema.h"
#include "catalog/thrift/fields.h"

namespace hivemend {
RecordRows::Value::Value(const Record& record)
    : MadeRows::Value(record.IsText()  ? Borrowing(record.Text())
                      : record.IsSet() ? MadeRows::Value(record.Integer())
                                       : MadeRows::Value()) {}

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
  return ColumnListId(hash, [&](std::int64_t id) { AddColumns("COLUMNS_V2", id, columns); });
}

RecordRows::Value RecordRows::AddStorage(const Record& storage) {
  namespace part = field::storage;
  if (!storage.IsSet()) return {};
  const std::int64_t id = NewId();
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
  const std::int64_t id = NewId();
  Insert("FUNCS",
         {id, database_ids_[QualifiedDatabase(function[part::kCatalog].Text(), function[part::kDatabase].Text())],
          function[part::kName]});
  for (std::int64_t index = 0; const Record& resource : function[part::kResources].Items())
    Insert("FUNC_RU", {id, resource[part::kResourceUri], index++});
}

std::int64_t RecordRows::AddDatabase(const DatabaseName& name, const Record& database) {
  namespace part = field::database;
  const std::int64_t id = NewId();
  database_ids_[QualifiedDatabase(name.catalog, name.name)] = id;
  Insert("DBS", {id, name.catalog.empty() ? Value() : name.catalog, name.name, database[part::kComment],
                 database[part::kLocation], database[part::kManagedLocation], database[part::kOwner]});
  AddParameters("DATABASE_PARAMS", id, database[part::kParameters]);
  return id;
}

std::int64_t RecordRows::AddTable(std::int64_t database_id, const std::string& name, const Record& table) {
  namespace part = field::table;
  const std::int64_t id = NewId();
  Insert("TBLS", {id, database_id, AddStorage(table[part::kStorage]), name, table[part::kType], table[part::kOwner],
                  table[part::kCreated], table[part::kViewOriginal], table[part::kViewExpanded]});
  AddParameters("TABLE_PARAMS", id, table[part::kParameters]);
  AddColumns("PARTITION_KEYS", id, table[part::kPartitionKeys]);
  return id;
}

std::int64_t RecordRows::AddPartition(std::int64_t table_id, const std::string& name, const Record& partition) {
  namespace part = field::partition;
  const std::int64_t id = NewId();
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
    return number.IsSet()
               ? fmt::to_string(StatisticsDecimal(number[part::kUnscaled].Text(), number[part::kScale].Integer()))
               : Value();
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

}  // namespace hivemend
