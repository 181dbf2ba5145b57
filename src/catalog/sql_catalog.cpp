#include "catalog/sql_catalog.h"

#include <mutex>
#include <unordered_map>

#include "catalog/copy/copy_gaps.h"
#include "catalog/sql_health.h"
#include "catalog/sql_history.h"
#include "catalog/sql_mentions.h"
#include "catalog/sql_storage.h"
#include "model/location.h"
#include "model/table_kind.h"

namespace hivemend {
namespace {

std::optional<double> FirstNumber(const SqlRow& row, std::initializer_list<int> columns) {
  for (const int column : columns) {
    if (!row.IsNull(column)) return ParseDouble(row.Text(column));
  }
  return std::nullopt;
}

class SqlCatalog : public CatalogReader {
 public:
  SqlCatalog(SqlSession session, CatalogInfo info, CopyGaps gaps)
      : session_(std::move(session)), info_(std::move(info)), gaps_(std::move(gaps)) {}

  const CatalogInfo& Info() const override { return info_; }

  Result<std::vector<Database>> Databases() override {
    const std::scoped_lock lock(mutex_);
    std::vector<Database> databases;
    HM_TRY(session_.Query(
        fmt::format("SELECT {}, {}, DB_LOCATION_URI, {} FROM DBS d ORDER BY 1", session_.DatabaseName(),
                    session_.Optional("DBS", "d", "DESC"), session_.Optional("DBS", "d", "DB_MANAGED_LOCATION_URI")),
        {}, [&](const SqlRow& row) {
          Database& database = databases.emplace_back(std::string(row.Text(0)), Strings(), std::string(row.Text(1)));
          for (const int column : {2, 3}) {
            if (!row.Text(column).empty()) database.locations.push_back(WithoutCredentials(row.Text(column)));
          }
        }));
    if (!session_.schema().Has("FUNCS") || !session_.schema().Has("FUNC_RU")) return databases;
    HM_TRY(session_.Query(
        fmt::format(
            "SELECT {}, r.RESOURCE_URI FROM FUNCS f JOIN FUNC_RU r USING (FUNC_ID) JOIN DBS d ON d.DB_ID = f.DB_ID",
            session_.DatabaseName()),
        {}, [&](const SqlRow& row) {
          const auto database = std::ranges::find(databases, row.Text(0), &Database::name);
          if (database != databases.end()) database->resources.push_back(WithoutCredentials(row.Text(1)));
        }));
    return databases;
  }

  Result<std::vector<TableOutline>> Outlines() override {
    const std::scoped_lock lock(mutex_);
    std::vector<TableOutline> outlines;
    std::unordered_map<std::int64_t, std::size_t> by_id;
    HM_TRY(session_.Query(
        fmt::format(
            "SELECT t.TBL_ID, {}, t.TBL_NAME, t.TBL_TYPE, s.LOCATION, s.SD_ID IS NULL, (SELECT PARAM_VALUE FROM "
            "SERDE_PARAMS x WHERE x.SERDE_ID = s.SERDE_ID AND lower(x.PARAM_KEY) = 'path'), {} FROM TBLS t "
            "JOIN DBS d ON d.DB_ID = t.DB_ID LEFT JOIN SDS s ON s.SD_ID = t.SD_ID WHERE {} ORDER BY 2, 3",
            session_.DatabaseName(), session_.Optional("TBLS", "t", "CREATE_TIME"), IsRead()),
        {}, [&, blank = Table()](const SqlRow& row) {
          by_id[row.Integer(0)] = outlines.size();
          Table& table = outlines.emplace_back(blank).table;
          table.id = row.Integer(0);
          table.database = row.Text(1);
          table.name = row.Text(2);
          table.type = row.Text(3);
          table.location = WithoutCredentials(row.Text(4));
          table.spark_path = WithoutCredentials(row.Text(6));
          table.created = row.Integer(7);
          table.is_in_glue = IsGlueVersion(info_.hive_version);
          table.may_hide_columns = gaps_.governed_tables.contains(table.id);
          outlines.back().has_unknown_location = row.Integer(5) != 0 && table.type != "VIRTUAL_VIEW";
        }));
    const auto each = [&](const std::string& sql, auto take) {
      return session_.Query(sql, {}, [&](const SqlRow& row) {
        if (const auto found = by_id.find(row.Integer(0)); found != by_id.end()) take(outlines[found->second], row);
      });
    };
    HM_TRY(each(
        fmt::format(
            "SELECT TBL_ID, PARAM_KEY, PARAM_VALUE FROM TABLE_PARAMS t WHERE {1} AND PARAM_KEY IN ('EXTERNAL', "
            "'external.table.purge', 'spark.sql.sources.provider', 'avro.schema.url', 'metadata_location', "
            "'{0}', 'write.data.path', 'write.metadata.path', 'storage.location.template', 'projection.enabled') "
            "UNION ALL SELECT t.TBL_ID, x.PARAM_KEY, x.PARAM_VALUE FROM TBLS t "
            "CROSS JOIN SDS s ON s.SD_ID = t.SD_ID CROSS JOIN SERDE_PARAMS x ON x.SERDE_ID = s.SERDE_ID "
            "WHERE {1} AND x.PARAM_KEY = 'avro.schema.url'",
            kBackupOf, IsRead()),
        [](TableOutline& outline, const SqlRow& row) { outline.table.parameters.emplace(row.Text(1), row.Text(2)); }));
    HM_TRY(
        each("SELECT t.TBL_ID, s.LOCATION, s.SD_ID IS NULL FROM TBLS t LEFT JOIN SDS ts ON ts.SD_ID = t.SD_ID "
             "CROSS JOIN PARTITIONS p ON p.TBL_ID = t.TBL_ID LEFT JOIN SDS s ON s.SD_ID = p.SD_ID "
             "WHERE (substr(s.LOCATION, 1, length(ts.LOCATION) + 1) IS NOT ts.LOCATION || '/' "
             "OR ts.LOCATION IS NULL OR instr(s.LOCATION, '/../')) AND " +
                 IsRead(),
             [](TableOutline& outline, const SqlRow& row) {
               if (!row.Text(1).empty()) outline.outside_partitions.push_back(WithoutCredentials(row.Text(1)));
               if (row.Integer(2) != 0 && outline.table.type != "VIRTUAL_VIEW") outline.has_unknown_location = true;
             }));
    for (const auto& [id, location] : gaps_.outside_partitions) {
      if (const auto found = by_id.find(id); found != by_id.end() && !location.empty()) {
        outlines[found->second].outside_partitions.push_back(WithoutCredentials(location));
      }
    }
    return outlines;
  }

  Result<Table> ReadTable(const TableOutline& outline) override {
    const std::scoped_lock lock(mutex_);
    if (const auto gap = gaps_.unread_tables.find(outline.table.id); gap != gaps_.unread_tables.end()) {
      return Fail(ErrorKind::kUnreadable, "{}", gap->second);
    }
    Table table = outline.table;
    table.parameters.clear();
    HM_TRY(SqlStorageReader(session_).ReadTableStorage(table));
    HM_TRY(session_.Query(session_.Remembered("owner",
                                              [&] {
                                                return fmt::format(
                                                    "SELECT {}, {} FROM TBLS t WHERE TBL_ID = ?",
                                                    session_.Optional("TBLS", "t", "OWNER"),
                                                    session_.Optional("TBLS", "t", "VIEW_EXPANDED_TEXT"));
                                              }),
                          {table.id}, [&](const SqlRow& row) {
                            table.owner = row.Text(0);
                            table.view_text = row.Text(1);
                          }));
    HM_TRY(session_.Query("SELECT PARAM_KEY, PARAM_VALUE FROM TABLE_PARAMS WHERE TBL_ID = ?", {table.id},
                          [&](const SqlRow& row) { table.parameters.emplace(row.Text(0), row.Text(1)); }));
    std::vector<ColumnRecord> keys;
    HM_TRY(
        session_.Query(session_.Remembered("keys",
                                           [&] {
                                             return fmt::format(
                                                 "SELECT PKEY_NAME, PKEY_TYPE, {}, INTEGER_IDX FROM PARTITION_KEYS k "
                                                 "WHERE TBL_ID = ? ORDER BY INTEGER_IDX, PKEY_NAME",
                                                 session_.Optional("PARTITION_KEYS", "k", "PKEY_COMMENT"));
                                           }),
                       {table.id}, [&](const SqlRow& row) { keys.push_back(ColumnRecordFrom(row)); }));
    table.partition_keys = ColumnList::From(std::move(keys));
    return table;
  }

  Status ReadPartitions(const Table& table, const PartitionVisitor& visit) override {
    SqlStorageReader reader(session_);
    reader.Adopt(table);
    while (true) {
      std::unique_lock lock(mutex_);
      HM_ASSIGN(std::vector<Partition> batch, reader.NextBatch(table));
      lock.unlock();
      const bool is_last = std::ssize(batch) < SqlStorageReader::kBatchSize;
      if (!batch.empty()) visit(std::move(batch));
      if (is_last) return {};
    }
  }

  Result<std::vector<ColumnStatistics>> ReadColumnStatistics(const Table& table, const Strings& partitions) override {
    const std::scoped_lock lock(mutex_);
    for (const std::int64_t id : {table.id, kEveryTable}) {
      if (gaps_.unread_statistics.contains(id))
        return Fail(ErrorKind::kUnreadable, "{}", gaps_.unread_statistics.at(id));
    }
    std::vector<ColumnStatistics> statistics;
    const auto read = [&](std::string_view from, std::string_view where, const std::string& partition) -> Status {
      if (!session_.schema().Has(from, "BIG_DECIMAL_LOW_VALUE")) return {};
      return session_.Query(
          session_.Remembered(
              from,
              [&] {
                return fmt::format(
                    "SELECT COLUMN_NAME, COLUMN_TYPE, LONG_LOW_VALUE, DOUBLE_LOW_VALUE, BIG_DECIMAL_LOW_VALUE, "
                    "LONG_HIGH_VALUE, DOUBLE_HIGH_VALUE, BIG_DECIMAL_HIGH_VALUE, AVG_COL_LEN, MAX_COL_LEN "
                    "FROM {} WHERE {} ORDER BY 1",
                    from, where);
              }),
          {table.id, partition}, [&](const SqlRow& row) {
            statistics.push_back({partition, std::string(row.Text(0)), std::string(row.Text(1)),
                                  FirstNumber(row, {2, 3, 4}), FirstNumber(row, {5, 6, 7}), FirstNumber(row, {8}),
                                  FirstNumber(row, {9})});
          });
    };
    HM_TRY(read("TAB_COL_STATS", "TBL_ID = ? AND ? = ''", ""));
    for (const std::string& partition : partitions) {
      HM_TRY(read("PART_COL_STATS", "PART_ID = (SELECT PART_ID FROM PARTITIONS WHERE TBL_ID = ? AND PART_NAME = ?)",
                  partition));
    }
    return statistics;
  }

  Result<Strings> PartitionNames(const Table& table) override {
    const std::scoped_lock lock(mutex_);
    Strings names;
    HM_TRY(session_.Query("SELECT PART_NAME FROM PARTITIONS WHERE TBL_ID = ? ORDER BY 1", {table.id},
                          [&](const SqlRow& row) { names.emplace_back(row.Text(0)); }));
    return names;
  }

  Result<std::size_t> CountPartitions(const Table& table) override {
    const std::scoped_lock lock(mutex_);
    std::size_t count = 0;
    HM_TRY(session_.Query("SELECT count(*) FROM PARTITIONS WHERE TBL_ID = ?", {table.id},
                          [&](const SqlRow& row) { count = static_cast<std::size_t>(row.Integer(0)); }));
    return count;
  }

  Status SaveCopy(const std::string& path) override {
    const std::scoped_lock lock(mutex_);
    HM_ASSIGN(SqliteDatabase copy, SqliteDatabase::OpenForWriting(path));
    return session_.database().CopyTo(copy);
  }

  Result<CatalogHealth> Health() override {
    const std::scoped_lock lock(mutex_);
    return ReadHealth(session_);
  }

  Status ReadMentions(const MentionVisitor& visit) override {
    const std::scoped_lock lock(mutex_);
    return hivemend::ReadMentions(session_, visit);
  }

  Result<std::vector<Table>> Views() override {
    const std::scoped_lock lock(mutex_);
    std::vector<Table> views;
    HM_TRY(session_.Query(
        fmt::format("SELECT {}, t.TBL_NAME, {} FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID "
                    "WHERE t.TBL_TYPE IN ('VIRTUAL_VIEW', 'MATERIALIZED_VIEW') AND {} ORDER BY 1, 2",
                    session_.DatabaseName(), session_.Optional("TBLS", "t", "VIEW_EXPANDED_TEXT"), IsRead()),
        {}, [&](const SqlRow& row) {
          views.push_back({.database = std::string(row.Text(0)),
                           .name = std::string(row.Text(1)),
                           .view_text = std::string(row.Text(2))});
        }));
    return views;
  }

  Result<CatalogHistory> History(const Strings& in_detail) override {
    const std::scoped_lock lock(mutex_);
    return ReadHistory(session_, IsRead(), in_detail);
  }

  Result<std::vector<PartitionDrop>> PartitionDrops(const Table& table) override {
    const std::scoped_lock lock(mutex_);
    return ReadPartitionDrops(session_, table);
  }

  Result<bool> HoldsWideText(std::string_view table, std::string_view column) override {
    const std::scoped_lock lock(mutex_);
    bool holds = false;
    if (!session_.schema().Has(table, column)) return holds;
    HM_TRY(session_.Query(
        fmt::format("SELECT 1 FROM {} WHERE \"{}\" GLOB '*[^' || char(1) || '-' || char(255) || ']*' LIMIT 1", table,
                    column),
        {}, [&](const SqlRow&) { holds = true; }));
    return holds;
  }

  Result<std::string> SavedFiles(const Table& table) override {
    const std::scoped_lock lock(mutex_);
    std::string text;
    if (!info_.has_saved_files) return text;
    HM_TRY(session_.Query("SELECT FILES FROM HIVEMEND_FILES WHERE TBL_ID = ?", {table.id},
                          [&](const SqlRow& row) { text = row.Text(0); }));
    return text;
  }

 private:
  /// A test of the row `t` of TBLS.
  std::string IsRead() const { return info_.neighbourhood ? "t.TBL_ID IN " + info_.neighbourhood->Ids() : "1"; }

  std::mutex mutex_;
  SqlSession session_;
  CatalogInfo info_;
  CopyGaps gaps_;
};

}  // namespace

// Sites that let DataNucleus make the schema have no VERSION row, so the columns decide then.
Result<std::string> HiveVersionOf(const SqliteDatabase& database, const MetastoreSchema& schema) {
  std::string version;
  if (schema.Has("VERSION", "SCHEMA_VERSION")) {
    HM_TRY(database.Run("SELECT SCHEMA_VERSION FROM VERSION", {}, [&](const SqlRow& row) { version = row.Text(0); }));
  }
  if (!version.empty()) return version;
  if (schema.Has("TBLS", "WRITE_ID")) return "4.0";
  if (schema.Has("DBS", "CTLG_NAME")) return "3.1";
  return schema.Has("TBLS", "IS_REWRITE_ENABLED") ? "2.3" : "1.2";
}

Result<std::unique_ptr<CatalogReader>> MakeSqlCatalog(SqliteDatabase database, std::optional<std::int64_t> copied_at,
                                                      std::optional<Neighbourhood> neighbourhood) {
  HM_ASSIGN(MetastoreSchema schema, MetastoreSchema::Read(database));
  HM_ASSIGN(CopyGaps gaps, CopyGaps::Load(database));
  HM_ASSIGN(std::string version, HiveVersionOf(database, schema));
  SqlSession session(std::move(database), std::move(schema));
  CatalogInfo info{std::move(version),
                   copied_at,
                   gaps.caveats,
                   gaps.unknown_locations,
                   session.schema().Has("HIVEMEND_FILES"),
                   gaps.omissions,
                   gaps.may_hide_tables,
                   std::move(neighbourhood),
                   !gaps.governed_tables.empty()};
  return std::make_unique<SqlCatalog>(std::move(session), std::move(info), std::move(gaps));
}

}  // namespace hivemend
