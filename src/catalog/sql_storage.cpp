#include "catalog/sql_storage.h"

#include <algorithm>

#include "base/hash.h"
#include "catalog/copy/copy_gaps.h"
#include "model/location.h"
#include "model/reader_properties.h"

namespace hivemend {
namespace {

std::uint64_t HashOf(const std::vector<ColumnRecord>& records) {
  std::uint64_t hash = 0;
  for (const ColumnRecord& record : records) {
    hash = Hash(record.name, Hash(record.type, Hash(record.comment, hash + static_cast<std::uint64_t>(record.index))));
  }
  return hash;
}

/// Column lists are already shared, so their address stands for them.
std::uint64_t HashOf(const StorageDescriptor& storage) {
  std::uint64_t hash = reinterpret_cast<std::uintptr_t>(storage.columns.get()) +
                       (static_cast<std::uint64_t>(storage.buckets) << 1) + (storage.stored_as_subdirectories ? 1 : 0);
  hash = Hash(storage.is_sorted ? "sorted" : "", hash);
  hash = Hash(storage.input_format, Hash(storage.serde, hash));
  for (const auto& [key, value] : storage.serde_parameters) hash = Hash(key, Hash(value, hash));
  for (const auto& [key, value] : storage.partition_properties) hash = Hash(key, Hash(value, hash + 1));
  for (const std::string& column : storage.bucket_columns) hash = Hash(column, hash);
  return hash;
}

}  // namespace

ColumnRecord ColumnRecordFrom(const SqlRow& row) {
  return {std::string(row.Text(0)), std::string(row.Text(1)), std::string(row.Text(2)), row.Integer(3)};
}

std::string SqlStorageReader::SelectDescriptors(std::string_view owner_columns, std::string_view owner_table) const {
  return fmt::format(
      "SELECT {}, o.SD_ID, s.SD_ID, s.LOCATION, s.CD_ID, s.INPUT_FORMAT, s.NUM_BUCKETS, {}, s.SERDE_ID, e.SERDE_ID, "
      "e.SLIB, {} FROM {} o LEFT JOIN SDS s ON s.SD_ID = o.SD_ID LEFT JOIN SERDES e ON e.SERDE_ID = s.SERDE_ID ",
      owner_columns, session_.Optional("SDS", "s", "IS_STOREDASSUBDIRECTORIES"),
      session_.Optional(owner_table, "o", "CREATE_TIME"), owner_table);
}

SqlStorageReader::Descriptor SqlStorageReader::DescriptorFrom(const SqlRow& row) const {
  Descriptor descriptor{.partition = {.name = std::string(row.Text(1)), .location = WithoutCredentials(row.Text(4))},
                        .id = row.Integer(0),
                        .column_list_id = row.Integer(5),
                        .storage = {.columns = last_list_,
                                    .input_format = std::string(row.Text(6)),
                                    .serde = std::string(row.Text(11)),
                                    .buckets = row.IsNull(7) ? -1 : row.Integer(7),
                                    .stored_as_subdirectories = row.Integer(8) != 0}};
  descriptor.partition.created = row.Integer(12);
  std::string& problem = descriptor.partition.problem;
  if (row.IsNull(2)) {
    problem = "it has no storage descriptor (SD_ID is NULL)";
  } else if (row.Integer(2) == kUnreturnedDescriptor) {
    problem = "the metastore listed it but did not return it; it may have been dropped during the scan";
  } else if (row.IsNull(3)) {
    problem = fmt::format("its SD_ID {} has no row in SDS", row.Integer(2));
  } else if (row.IsNull(10)) {
    problem = fmt::format("its SERDE_ID {} has no row in SERDES", row.IsNull(9) ? "NULL" : row.Text(9));
  }
  return descriptor;
}

Status SqlStorageReader::ReadDetails(std::vector<Descriptor>& descriptors, std::string_view owner_id,
                                     std::string_view owners, std::initializer_list<SqlSession::Argument> arguments) {
  std::unordered_map<std::int64_t, Descriptor*> by_id;
  bool any_bucketed = false;
  for (Descriptor& descriptor : descriptors) {
    by_id[descriptor.id] = &descriptor;
    any_bucketed = any_bucketed || descriptor.storage.buckets > 0;
  }
  const auto each = [&](std::string_view columns, std::string_view joins, std::string_view order, auto take) {
    return session_.Query(fmt::format("SELECT o.{}, {} FROM {} {}", owner_id, columns,
                                      ReplaceAll(owners, " WHERE", fmt::format(" {} WHERE", joins)), order),
                          arguments, [&](const SqlRow& row) {
                            if (const auto found = by_id.find(row.Integer(0)); found != by_id.end())
                              take(*found->second, row);
                          });
  };
  // CROSS JOIN fixes the order of the joins: the database has no statistics to choose one by.
  HM_TRY(each("x.PARAM_KEY, x.PARAM_VALUE",
              "CROSS JOIN SDS s ON s.SD_ID = o.SD_ID CROSS JOIN SERDE_PARAMS x ON x.SERDE_ID = s.SERDE_ID", "",
              [](Descriptor& descriptor, const SqlRow& row) {
                if (EqualsIgnoringCase(row.Text(1), "path")) {
                  descriptor.spark_path = WithoutCredentials(row.Text(2));
                } else {
                  descriptor.storage.serde_parameters.emplace(row.Text(1), row.Text(2));
                }
              }));
  if (any_bucketed && session_.schema().Has("BUCKETING_COLS")) {
    HM_TRY(each("x.BUCKET_COL_NAME", "CROSS JOIN BUCKETING_COLS x ON x.SD_ID = o.SD_ID", "ORDER BY x.INTEGER_IDX",
                [](Descriptor& descriptor, const SqlRow& row) {
                  descriptor.storage.bucket_columns.push_back(Lower(row.Text(1)));
                }));
  }
  if (any_bucketed && session_.schema().Has("SORT_COLS"))
    HM_TRY(each("1", "CROSS JOIN SORT_COLS x ON x.SD_ID = o.SD_ID", "",
                [](Descriptor& descriptor, const SqlRow&) { descriptor.storage.is_sorted = true; }));
  if (owner_id == "PART_ID") {
    HM_TRY(each("x.PARAM_KEY, x.PARAM_VALUE", "CROSS JOIN PARTITION_PARAMS x ON x.PART_ID = o.PART_ID", "",
                [](Descriptor& descriptor, const SqlRow& row) {
                  descriptor.partition.statistics.Read(row.Text(1), row.Text(2));
                  if (SteersReader(row.Text(1)))
                    descriptor.storage.partition_properties.emplace(row.Text(1), row.Text(2));
                }));
  }
  for (Descriptor& descriptor : descriptors) HM_TRY(Intern(descriptor));
  return {};
}

Result<std::shared_ptr<const ColumnList>> SqlStorageReader::ColumnsOf(std::int64_t id) {
  if (last_list_ && id == last_list_id_) return last_list_;
  std::vector<ColumnRecord> records;
  const std::string& sql = session_.Remembered("columns", [&] {
    return fmt::format("SELECT COLUMN_NAME, TYPE_NAME, {}, INTEGER_IDX FROM COLUMNS_V2 c WHERE CD_ID = ?",
                       session_.Optional("COLUMNS_V2", "c", "COMMENT"));
  });
  HM_TRY(session_.Query(sql, {id}, [&](const SqlRow& row) { records.push_back(ColumnRecordFrom(row)); }));
  // Equal indexes come in the order of the primary key, as they do from MySQL.
  std::ranges::sort(records, {}, [](const ColumnRecord& each) { return std::tie(each.index, each.name); });
  std::shared_ptr<const ColumnList>& list = lists_[HashOf(records)];
  if (!list) list = ColumnList::From(std::move(records));
  last_list_id_ = id;
  return last_list_ = list;
}

Status SqlStorageReader::Intern(Descriptor& descriptor) {
  if (!descriptor.partition.problem.empty()) return {};
  HM_ASSIGN(descriptor.storage.columns, ColumnsOf(descriptor.column_list_id));
  std::shared_ptr<const StorageDescriptor>& shared = storages_[HashOf(descriptor.storage)];
  if (!shared) shared = std::make_shared<StorageDescriptor>(std::move(descriptor.storage));
  descriptor.partition.storage = shared;
  return {};
}

Status SqlStorageReader::ReadTableStorage(Table& table) {
  std::vector<Descriptor> descriptors;
  HM_TRY(session_.Query(
      session_.Remembered("table storage",
                          [&] { return SelectDescriptors("o.TBL_ID, ''", "TBLS") + "WHERE o.TBL_ID = ?"; }),
      {table.id}, [&](const SqlRow& row) { descriptors.push_back(DescriptorFrom(row)); }));
  if (descriptors.size() != 1) return Invalid("TBLS or SDS has {} rows for it", descriptors.size());
  HM_TRY(ReadDetails(descriptors, "TBL_ID", "TBLS o WHERE o.TBL_ID = ?", {table.id}));
  const Descriptor& descriptor = descriptors[0];
  table.location = descriptor.partition.location;
  table.spark_path = descriptor.spark_path;
  table.problem = descriptor.partition.problem;
  if (descriptor.partition.storage) table.storage = descriptor.partition.storage;
  return {};
}

void SqlStorageReader::Adopt(const Table& table) {
  lists_[HashOf(table.storage->columns->records)] = table.storage->columns;
  storages_[HashOf(*table.storage)] = table.storage;
}

Result<std::vector<Partition>> SqlStorageReader::NextBatch(const Table& table) {
  const std::string after = last_name_;
  std::vector<Descriptor> descriptors;
  bool named_in_bytes = false;
  HM_TRY(session_.Query(SelectDescriptors("o.PART_ID, o.PART_NAME", "PARTITIONS") +
                            "WHERE o.TBL_ID = ? AND o.PART_NAME > ? ORDER BY o.PART_NAME LIMIT ?",
                        {table.id, after, kBatchSize}, [&](const SqlRow& row) {
                          named_in_bytes = named_in_bytes || row.IsBlob(1);
                          descriptors.push_back(DescriptorFrom(row));
                        }));
  // SQLite sorts bytes after any text, so the same batch would come for ever.
  if (named_in_bytes) return Unsupported("PARTITIONS holds its PART_NAME as bytes, and not as text");
  std::vector<Partition> partitions;
  if (descriptors.empty()) return partitions;
  const std::string last = descriptors.back().partition.name;
  HM_TRY(ReadDetails(descriptors, "PART_ID", "PARTITIONS o WHERE o.TBL_ID = ? AND o.PART_NAME > ? AND o.PART_NAME <= ?",
                     {table.id, after, last}));
  last_name_ = last;
  partitions.reserve(descriptors.size());
  for (Descriptor& descriptor : descriptors) partitions.push_back(std::move(descriptor.partition));
  return partitions;
}

}  // namespace hivemend
