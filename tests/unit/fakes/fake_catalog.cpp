#include "fake_catalog.h"

#include <fstream>

#include "../helpers.h"
#include "catalog/snapshot.h"
#include "types/datetime.h"

namespace hivemend {

namespace {

constexpr std::string_view kSchema = R"(
CREATE TABLE CDS (CD_ID bigint);
CREATE TABLE COLUMNS_V2 (CD_ID bigint, COMMENT text, COLUMN_NAME text, TYPE_NAME text, INTEGER_IDX bigint);
CREATE TABLE DBS (DB_ID bigint, DB_LOCATION_URI text, NAME text);
CREATE TABLE PARTITIONS (PART_ID bigint, PART_NAME text, SD_ID bigint, TBL_ID bigint);
CREATE TABLE PARTITION_KEYS (TBL_ID bigint, PKEY_NAME text, PKEY_TYPE text, INTEGER_IDX bigint);
CREATE TABLE PARTITION_KEY_VALS (PART_ID bigint, PART_KEY_VAL text, INTEGER_IDX bigint);
CREATE TABLE PARTITION_PARAMS (PART_ID bigint, PARAM_KEY text, PARAM_VALUE text);
CREATE TABLE SDS (SD_ID bigint, CD_ID bigint, INPUT_FORMAT text, LOCATION text, NUM_BUCKETS bigint, SERDE_ID bigint);
CREATE TABLE SERDES (SERDE_ID bigint, SLIB text);
CREATE TABLE SERDE_PARAMS (SERDE_ID bigint, PARAM_KEY text, PARAM_VALUE text);
CREATE TABLE TABLE_PARAMS (TBL_ID bigint, PARAM_KEY text, PARAM_VALUE text);
CREATE TABLE TBLS (TBL_ID bigint, DB_ID bigint, SD_ID bigint, TBL_NAME text, TBL_TYPE text);
CREATE TABLE VERSION (VER_ID bigint, SCHEMA_VERSION text);
INSERT INTO VERSION VALUES (1, '2.3.0');
)";

FakeCatalog* current_catalog = nullptr;

class LoggedWriter : public CatalogWriter {
 public:
  LoggedWriter(std::unique_ptr<CatalogWriter> writer, AccessLog& log) : writer_(std::move(writer)), log_(log) {}

  Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) override {
    HM_TRY(log_.Read("get " + table));
    return writer_->Read(table, items, extent);
  }

  Result<Strings> PartitionNames(const std::string& table) override {
    HM_TRY(log_.Read("get " + table));
    return writer_->PartitionNames(table);
  }

  Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items,
                                         const Extent& extent) override {
    HM_TRY(log_.Read("lock " + table));
    table_ = table;
    return writer_->ReadToWrite(table, items, extent);
  }

  Status Write(std::span<const Transition> transitions, const Options& options) override {
    if (transitions.empty()) return writer_->Write({}, options);
    bool is_sent = false;
    const std::string& item = transitions[0].item;
    Status written = log_.Change("alter " + table_ + (item.empty() ? "" : "/" + item), [&] {
      is_sent = true;
      return writer_->Write(transitions, options);
    });
    if (!is_sent) HM_TRY(writer_->Write({}, options));  // Ends the transaction, as a lost connection would.
    return written;
  }

  Result<State> ReadDatabase(const std::string& /*name*/) override { return State(); }
  Status WriteDatabase(const std::string& name, const Transition& /*change*/) override {
    return Invalid("there is no database {}", name);
  }
  bool IsTransactional() const override { return true; }

 private:
  std::unique_ptr<CatalogWriter> writer_;
  AccessLog& log_;
  std::string table_;
};

Result<MetastoreSource> LocateFake(const Setting& url, const Access& /*access*/) {
  return MetastoreSource{.back_end = BackEnds().back(), .name = url.value, .servers = {{"metastore", 1}}};
}

Result<MetastoreCopy> CopyFake(const MetastoreSource& /*source*/, const Access& access, const CopyScope& scope) {
  HM_TRY(current_catalog->log().Read("copy the metastore"));
  HM_ASSIGN(const MetastoreCopy file, kFileBackEnd.copy(current_catalog->AsFile(), access, scope));
  HM_ASSIGN(SqliteDatabase copy, SqliteDatabase::OpenForWriting(""));
  HM_TRY(file.database.CopyTo(copy));
  return MetastoreCopy{std::move(copy), Now()};
}

Result<std::unique_ptr<CatalogWriter>> OpenFake(const MetastoreSource& /*source*/, const Access& access, bool writes) {
  HM_ASSIGN(std::unique_ptr<CatalogWriter> writer, kFileBackEnd.open_writer(current_catalog->AsFile(), access, writes));
  return std::make_unique<LoggedWriter>(std::move(writer), current_catalog->log());
}

Strings FakePrivileges(CatalogWrite /*write*/) { return {"write to the fake"}; }

SqliteDatabase EmptyMetastore(const std::string& file) {
  std::ofstream(file + ".sql") << "-- MySQL dump 10.13\n" << kSchema << "-- Dump completed\n";
  Must(WriteSnapshot({.name = file + ".sql"}, {}, file, nullptr));
  SqliteDatabase database = Must(SqliteDatabase::OpenForWriting(file));
  Must(database.Execute("PRAGMA synchronous = OFF"));
  return database;
}

}  // namespace

FakeCatalog::FakeCatalog(AccessLog& log, std::string file, std::string root)
    : log_(log),
      file_(std::move(file)),
      root_(std::move(root)),
      back_end_{.name = "fake",
                .schemes = {"fakems"},
                .capabilities = {.opens_by_name = true},
                .find_in_site = NotInSite,
                .locate = LocateFake,
                .copy = CopyFake,
                .open_writer = OpenFake,
                .read_write_limits = NoWriteLimits,
                .open_events = NoEvents,
                .privileges = FakePrivileges},
      database_(EmptyMetastore(file_)) {
  DatabaseId("default", root_);
  current_catalog = this;
  BackEnds().push_back(&back_end_);
}

FakeCatalog::~FakeCatalog() { std::erase(BackEnds(), &back_end_); }

std::string FakeCatalog::AddTable(const std::string& name, FakeDescriptor descriptor) {
  const std::string database = name.substr(0, name.find('.'));
  const std::string table = name.substr(database.size() + 1);
  const std::string directory = fmt::format("{}/{}.db", root_, database);
  if (descriptor.location.empty()) descriptor.location = directory + "/" + table;
  const std::int64_t id = ++last_id_;
  Insert("TBLS", {id, DatabaseId(database, directory), AddDescriptor(descriptor), table,
                  descriptor.parameters.contains("EXTERNAL") ? "EXTERNAL_TABLE" : "MANAGED_TABLE"});
  for (std::int64_t index = 0; const Field& key : descriptor.keys.empty() ? Fields() : Columns(descriptor.keys))
    Insert("PARTITION_KEYS", {id, key.name, ToString(key.type), index++});
  for (const auto& [key, value] : descriptor.parameters) Insert("TABLE_PARAMS", {id, key, value});
  tables_[name] = {id, descriptor};
  return descriptor.location;
}

std::string FakeCatalog::AddPartition(const std::string& table, const std::string& name, FakeDescriptor descriptor) {
  const auto& [table_id, of_table] = tables_.at(table);
  if (descriptor.columns.empty()) descriptor.columns = of_table.columns;
  if (descriptor.format.empty()) descriptor.format = of_table.format;
  if (descriptor.location.empty()) descriptor.location = of_table.location + "/" + name;
  if (descriptor.serde_parameters.empty()) descriptor.serde_parameters = of_table.serde_parameters;
  const std::int64_t id = ++last_id_;
  Insert("PARTITIONS", {id, name, AddDescriptor(descriptor), table_id});
  for (std::int64_t index = 0; const std::string_view part : Split(name, '/'))
    Insert("PARTITION_KEY_VALS", {id, part.substr(part.find('=') + 1), index++});
  for (const auto& [key, value] : descriptor.parameters) Insert("PARTITION_PARAMS", {id, key, value});
  return descriptor.location;
}

void FakeCatalog::Execute(const std::string& sql) { Must(database_.Execute(sql)); }

std::map<std::string, State> FakeCatalog::States() const {
  const std::unique_ptr<StateReader> reader = Must(OpenStateReader(AsFile(), {}));
  Strings names;
  Must(Must(database_.Prepare("SELECT NAME || '.' || TBL_NAME FROM TBLS JOIN DBS USING (DB_ID)"))
           .Run({}, [&](const SqliteStatement& row) { names.emplace_back(row.Text(0)); }));
  std::map<std::string, State> states;
  for (const std::string& table : names) {
    states[table] = Must(reader->ReadTable(table));
    for (const std::string& partition : Must(reader->PartitionNames(table)))
      states[fmt::format("{}/{}", table, partition)] = Must(reader->Read(table, {partition}, {}))[0];
  }
  for (auto& [name, state] : states) state.erase("parameter:transient_lastDdlTime");
  return states;
}

std::string FakeCatalog::ColumnsOf(const std::string& table, const std::string& partition) const {
  SqliteStatement query =
      Must(database_.Prepare("SELECT COLUMN_NAME || ':' || TYPE_NAME FROM TBLS t JOIN DBS USING (DB_ID) "
                             "LEFT JOIN PARTITIONS p ON p.TBL_ID = t.TBL_ID AND PART_NAME = ?2 JOIN SDS s ON s.SD_ID = "
                             "iif(?2 = '', t.SD_ID, p.SD_ID) "
                             "JOIN COLUMNS_V2 USING (CD_ID) WHERE NAME || '.' || TBL_NAME = ?1 ORDER BY INTEGER_IDX"));
  Strings columns;
  Must(query.Run({table, partition}, [&](const SqliteStatement& row) { columns.emplace_back(row.Text(0)); }));
  return Join(columns, ",");
}

void FakeCatalog::Insert(std::string_view table, Values values) {
  const std::string sql = fmt::format("INSERT INTO {} VALUES ({})", table, Join(Strings(values.size(), "?"), ", "));
  Must(Must(database_.Prepare(sql)).Run(values, nullptr));
}

std::int64_t FakeCatalog::DatabaseId(const std::string& name, const std::string& location) {
  const auto [found, is_new] = databases_.try_emplace(name, ++last_id_);
  if (is_new) Insert("DBS", {found->second, location, name});
  return found->second;
}

std::int64_t FakeCatalog::AddDescriptor(const FakeDescriptor& descriptor) {
  const bool is_parquet = descriptor.format == "parquet";
  const std::int64_t id = ++last_id_;
  Insert("CDS", {id});
  for (std::int64_t index = 0; const Field& column : Columns(descriptor.columns))
    Insert("COLUMNS_V2", {id, "", column.name, ToString(column.type), index++});
  Insert("SDS", {id, id,
                 is_parquet ? "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
                            : "org.apache.hadoop.mapred.TextInputFormat",
                 descriptor.location, -1, id});
  Insert("SERDES", {id, is_parquet ? "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
                                   : "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"});
  for (const auto& [key, value] : descriptor.serde_parameters) Insert("SERDE_PARAMS", {id, key, value});
  return id;
}

}  // namespace hivemend
