#include "operations/history/history_file.h"

#include <algorithm>

#include "base/hash.h"
#include "base/json.h"
#include "operations/state_directory.h"

namespace hivemend {
namespace {

constexpr std::int64_t kHistoryFormatVersion = 1;

constexpr const char* kHistorySchema = R"(
CREATE TABLE tables (warehouse TEXT, name TEXT, created INTEGER, path TEXT, names INTEGER, seen_at INTEGER,
                     eras TEXT, checksum INTEGER, PRIMARY KEY (warehouse, name, created));
CREATE INDEX by_path ON tables (created, path);
CREATE INDEX by_names ON tables (created, names);
)";

Json ColumnsToJson(const ColumnList& columns) {
  Json::Array list;
  for (const ColumnRecord& column : columns.records) list.emplace_back(Strings{column.name, column.type});
  return list;
}

std::shared_ptr<const ColumnList> ColumnsFromJson(const Json& list) {
  std::vector<ColumnRecord> records;
  for (const Json& column : list.Items()) {
    Strings parts = column.AsStrings();
    parts.resize(2);
    records.push_back({std::move(parts[0]), std::move(parts[1]), "", std::ssize(records)});
  }
  return ColumnList::From(std::move(records));
}

Json EraToJson(const ColumnEra& era) {
  Json::Array partitions;
  for (const auto& [columns, names] : era.partitions.value_or({}))
    partitions.emplace_back(Json::Object{{"columns", ColumnsToJson(*columns)}, {"names", names}});
  Json json = Json::Object{{"from", era.from},
                           {"until", era.until},
                           {"created", era.created},
                           {"table", era.table},
                           {"path", era.path},
                           {"drop_deletes_data", era.drop_deletes_data},
                           {"mark", era.mark},
                           {"altered_at", era.altered_at},
                           {"changed_at", era.changed_at},
                           {"changed_by", era.changed_by},
                           {"made_again", era.is_made_again}};
  json.Set("columns", ColumnsToJson(*era.columns)).Set("partitions", std::move(partitions));
  return json;
}

ColumnEra EraFromJson(const Json& json) {
  std::vector<ReorderedPartitions> partitions;
  for (const Json& each : json["partitions"].Items())
    partitions.push_back({ColumnsFromJson(each["columns"]), each["names"].AsStrings()});
  return {.columns = ColumnsFromJson(json["columns"]),
          .from = json["from"].AsInteger(),
          .until = json["until"].AsInteger(),
          .created = json["created"].AsInteger(),
          .table = json["table"].AsString(),
          .path = json["path"].AsString(),
          .drop_deletes_data = json["drop_deletes_data"].AsBool(),
          .mark = json["mark"].AsString(),
          .altered_at = json["altered_at"].AsInteger(),
          .partitions = std::move(partitions),
          .changed_at = json["changed_at"].AsInteger(),
          .changed_by = json["changed_by"].AsString(),
          .is_made_again = json["made_again"].AsBool()};
}

std::int64_t ChecksumOf(std::string_view name, std::string_view eras) {
  return static_cast<std::int64_t>(Hash(eras, Hash(name)));
}

Result<std::vector<ColumnEras>> ReadRecords(SqliteStatement& query,
                                            std::initializer_list<SqliteStatement::Argument> arguments) {
  std::vector<ColumnEras> records;
  Status sound;
  HM_TRY(query.Run(arguments, [&](const SqliteStatement& row) {
    const Json eras = Json::Parse(row.Text(1)).value_or(Json());
    if (ChecksumOf(row.Text(0), row.Text(1)) != row.Integer(2) || eras.Items().empty())
      sound = Invalid("the record of {} does not match its checksum", row.Text(0));
    std::ranges::transform(eras.Items(), std::back_inserter(records.emplace_back()), EraFromJson);
  }));
  HM_TRY(sound);
  return records;
}

}  // namespace

std::int64_t DigestOfNames(const ColumnList& columns) {
  std::uint64_t sum = 0;
  for (const Field& column : columns.fields) sum += Hash(Lower(column.name));
  return static_cast<std::int64_t>(sum);
}

Result<HistoryFile> HistoryFile::Open(const std::string& directory, std::string warehouse, bool writes) {
  HM_ASSIGN(SqliteDatabase database,
            OpenStateDatabase(directory, kName, kHistoryFormatVersion, writes ? kHistorySchema : nullptr));
  const std::string select = "SELECT name, eras, checksum FROM tables ";
  Result<SqliteStatement> named = database.Prepare(select + "WHERE warehouse = ? AND name = ? ORDER BY seen_at DESC");
  Result<SqliteStatement> like = database.Prepare(
      select + "INDEXED BY by_path WHERE warehouse = ?1 AND created = ?2 AND path = ?3 UNION ALL " + select +
      "INDEXED BY by_names WHERE warehouse = ?1 AND created = ?2 AND names = ?4 AND path <> ?3 LIMIT 20");
  Result<SqliteStatement> put = database.Prepare("REPLACE INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  if (!named || !like || !put) return Invalid("it lacks the table that a history has");
  return HistoryFile(std::move(database), *std::move(named), *std::move(like), *std::move(put), std::move(warehouse));
}

Result<std::vector<ColumnEras>> HistoryFile::Named(const std::string& table) {
  return ReadRecords(named_, {warehouse_, table});
}

Result<std::vector<ColumnEras>> HistoryFile::Like(const ColumnEra& sighting) {
  return ReadRecords(like_, {warehouse_, sighting.created, sighting.path, DigestOfNames(*sighting.columns)});
}

Status HistoryFile::Put(const ColumnEras& eras) {
  Json::Array list;
  std::ranges::transform(eras, std::back_inserter(list), EraToJson);
  const std::string text = Json(std::move(list)).Dump();
  const ColumnEra& last = eras.back();
  return put_.Run({warehouse_, last.table, last.created, last.path, DigestOfNames(*last.columns), last.until, text,
                   ChecksumOf(last.table, text)},
                  nullptr);
}

Status HistoryFile::Remove(const ColumnEra& last) {
  return database_.Run("DELETE FROM tables WHERE warehouse = ? AND name = ? AND created = ?",
                       {warehouse_, last.table, last.created});
}

Status HistoryFile::RemoveUnseenSince(std::int64_t time) {
  return database_.Run("DELETE FROM tables WHERE warehouse = ? AND seen_at < ?", {warehouse_, time});
}

}  // namespace hivemend
