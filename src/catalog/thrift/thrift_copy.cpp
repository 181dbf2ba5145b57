#include "catalog/thrift/thrift_copy.h"

#include <algorithm>

#include "catalog/metastore_schema.h"
#include "catalog/thrift/fields.h"
#include "catalog/thrift/thrift_events.h"
#include "catalog/thrift/thrift_tables.h"

namespace hivemend {
namespace {

constexpr std::int64_t kRemoteDatabase = 2;

constexpr std::int16_t kDatabaseParameters = 4;

std::vector<Caveat> ThriftCaveats() {
  return {{"column-index-broken", "Thrift does not show INTEGER_IDX", true},
          {"metastore-debris", "Thrift does not show unused rows", true},
          {"stats-stale", "Thrift does not show the statistics of columns that are gone"},
          {"orphan-data", "Thrift leaves out the tables that this user may not see, whose data then looks orphaned"}};
}

class ThriftCopier {
 public:
  explicit ThriftCopier(ThriftCopy& copy) : copy_(copy), api_(copy.api) {}

  Status Run() {
    const Result<Strings> catalogs = api_.Catalogs();
    if (!catalogs)
      copy_.gaps.unknown_locations.push_back("its catalogs could not be listed: " + catalogs.error().message);
    std::vector<DatabaseName> databases;
    for (const std::string& catalog : catalogs.value_or(Strings{"hive"})) {
      HM_ASSIGN(const Strings names, api_.Databases(catalog));
      for (const std::string& name : names) databases.push_back({catalog, name});
    }
    if (databases.empty()) return Invalid("it shows this user no database");
    copy_.workers.ForEach(databases.size(), [&](std::size_t i) { CopyDatabase(databases[i]); });
    HM_TRY(outage_);
    std::ranges::sort(tables_, {}, [](const CopiedTable& table) { return table.name.id; });
    CopyPartitions();
    if (copy_.scope.for_references || copy_.scope.for_snapshot) CopyFunctions();
    std::ranges::sort(copy_.gaps.unknown_locations);
    return {};
  }

 private:
  // Without every database's list of tables, not even a table's name can be called unknown.
  void CopyDatabase(const DatabaseName& name) {
    const Result<Record> database = api_.Database(name);
    Result<Strings> tables = Strings();
    if (database && (*database)[field::database::kType].Integer() != kRemoteDatabase) tables = api_.TableNames(name);
    std::unique_lock lock(copy_.mutex);
    const std::int64_t id = copy_.rows.AddDatabase(name, database.value_or(Record()));
    for (const auto& [key, value] : database.value_or(Record())[kDatabaseParameters].TextMap())
      copy_.rows.AddText(key, value);
    if (!database || !tables) {
      const Error& error = database ? tables.error() : database.error();
      if (error.kind == ErrorKind::kUnreadable) outage_ = std::unexpected(error);
      return copy_.gaps.unknown_locations.push_back(fmt::format(
          "the database {} could not be read: {}", QualifiedDatabase(name.catalog, name.name), error.message));
    }
    lock.unlock();
    InBatches(copy_, *tables, [&](const Strings& batch) { CopyTables(name, id, batch); });
  }

  void CopyTables(const DatabaseName& database, std::int64_t database_id, const Strings& names) {
    const Result<Records> found = api_.Tables(database, names);
    if (!found && found.error().kind != ErrorKind::kUnreadable && names.size() > 1) {
      for (const Strings& half : Halves(names)) CopyTables(database, database_id, half);  // One bad table fails all.
      return;
    }
    const Records tables = found.value_or(Records());
    const std::scoped_lock lock(copy_.mutex);
    for (const std::string& name : names) {
      const auto table = std::ranges::find_if(
          tables, [&](const Record& each) { return EqualsIgnoringCase(each[field::table::kName].Text(), name); });
      if (table != tables.end()) {
        tables_.push_back(CopiedTable::From(database, copy_.rows.AddTable(database_id, name, *table), *table));
        continue;
      }
      copy_.gaps.unread_tables[copy_.rows.AddTable(database_id, name, Record())] =
          found ? std::string(kDroppedMeanwhile) : found.error().message;
      copy_.gaps.unknown_locations.push_back(
          fmt::format("the table {}.{} could not be read", QualifiedDatabase(database.catalog, database.name), name));
    }
  }

  void CopyFunctions() {
    const Result<Records> functions = api_.Functions();
    if (!functions) copy_.gaps.omissions.push_back("its functions could not be listed: " + functions.error().message);
    for (const Record& function : functions.value_or(Records())) copy_.rows.AddFunction(function);
  }

  void CopyPartitions() {
    std::vector<TableName> names;
    names.reserve(tables_.size());
    for (const CopiedTable& table : tables_) names.push_back(table.name);
    const std::set<std::int64_t> chosen = ChosenTables(copy_.scope, names);
    std::vector<const CopiedTable*> others;
    for (const CopiedTable& table : tables_) {
      if (!chosen.contains(table.name.id) && !table.keys.empty()) others.push_back(&table);
    }
    copy_.workers.ForEach(tables_.size(), [&](std::size_t i) {
      if (chosen.contains(tables_[i].name.id)) CopyTableDetails(copy_, tables_[i]);
    });
    if (!copy_.scope.only_names && !CopyOthers(others)) copy_.gaps.caveats.push_back(OtherPartitionsUnread());
  }

  bool CopyOthers(const std::vector<const CopiedTable*>& others) {
    if (others.size() > kMaxOtherTables) return false;
    std::vector<Strings> names;
    for (std::size_t total = 0; const CopiedTable* table : others) {
      Result<Strings> listed = api_.PartitionNames(table->database, table->name_on_the_wire);
      if (!listed) return false;
      total += listed->size();
      if (total > kMaxOtherPartitions) return false;
      names.push_back(*std::move(listed));
    }
    copy_.workers.ForEach(others.size(),
                          [&](std::size_t i) { std::ignore = CopyPartitionsNamed(copy_, *others[i], names[i]); });
    return true;
  }

  ThriftCopy& copy_;
  const MetastoreApi& api_;
  std::vector<CopiedTable> tables_;
  Status outage_;
};

}  // namespace

Result<SqliteDatabase> CopyFromThrift(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
  HM_ASSIGN(const std::unique_ptr<ThriftSession> session, ThriftSession::Create(source, access));
  HM_ASSIGN(const MetastoreApi api, MetastoreApi::Probe(*session));
  HM_ASSIGN(SqliteDatabase database, NewCopyDatabase());
  CopyTables tables(database);
  const std::int64_t batch =
      ParseInteger(access.site.Value({"metastore.batch.retrieve.max", "hive.metastore.batch.retrieve.max"}))
          .value_or(300);
  ThriftCopy copy{.api = api,
                  .scope = scope,
                  .batch_size = static_cast<std::size_t>(std::clamp<std::int64_t>(batch, 1, 1000)),
                  .workers = Workers(std::min(access.policy.max_requests, ThriftSession::kMaxConnections)),
                  .rows = RecordRows(tables),
                  .gaps = {.caveats = ThriftCaveats(), .may_hide_tables = true, .lacks_statistics_and_grants = true}};
  HM_TRY(copy.rows.Begin(api.Version()));
  HM_TRY(ThriftCopier(copy).Run());
  // Most users may not read events, and most sites keep none.
  if (scope.with_events || scope.with_partition_drops || scope.for_snapshot) std::ignore = CopyEvents(copy);
  HM_TRY(copy.rows.Finish());
  HM_TRY(copy.gaps.Save(database));
  HM_TRY(tables.Finish());
  return database;
}

}  // namespace hivemend
