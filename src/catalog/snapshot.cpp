#include "catalog/snapshot.h"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "catalog/back_end.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/database/neighbourhood_search.h"
#include "catalog/dump/dump_loader.h"
#include "catalog/metastore_schema.h"
#include "catalog/rows/sql_writer.h"
#include "catalog/sql_catalog.h"
#include "host/local_file.h"
#include "host/output_file.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

// docs/metastore.md describes the format.
constexpr std::int64_t kFormatVersion = 1;
constexpr std::string_view kSqliteMark = "SQLite format 3";

std::int64_t ModifiedAt(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mtime : Now();
}

/// A write that was killed leaves SQLite's own journal, which only a connection that may write can roll back.
void RollBackKilledWrite(const std::string& path) {
  if (std::error_code failed;
      !std::filesystem::exists(std::filesystem::canonical(path, failed).string() + "-journal", failed))
    return;
  if (Result<SqliteDatabase> database = SqliteDatabase::OpenForWriting(std::filesystem::absolute(path)))
    std::ignore = database->Execute("SELECT 1 FROM sqlite_schema");
}

Result<MetastoreCopy> OpenSnapshot(const std::string& path) {
  RollBackKilledWrite(path);
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenReadOnly(std::filesystem::absolute(path)));
  HM_TRY(
      database.Execute("PRAGMA trusted_schema = OFF; PRAGMA cache_size = -16000; PRAGMA busy_timeout = 10000; BEGIN"));
  std::int64_t copied_at = ModifiedAt(path);
  // Without this table it is some other SQLite copy of a metastore, which reads just as well.
  if (Result<SqliteStatement> about = database.Prepare("SELECT * FROM HIVEMEND_SNAPSHOT");
      about && about->Step().value_or(false)) {
    if (about->Integer(0) > kFormatVersion) {
      return Unsupported("it is a snapshot of format version {}, and this hivemend reads up to {}; upgrade it",
                         about->Integer(0), kFormatVersion);
    }
    copied_at = about->Integer(1);
  }
  return MetastoreCopy{std::move(database), copied_at};
}

Result<MetastoreCopy> OpenSnapshotAround(const std::string& path, const std::optional<Focus>& focus) {
  HM_ASSIGN(MetastoreCopy copy, OpenSnapshot(path));
  if (!focus || !IsIndexedForSearch(copy.database)) return copy;
  // The first connection's transaction keeps writers out, so this one sees the same.
  HM_ASSIGN(MetastoreCopy searched, OpenSnapshot(path));
  const std::unique_ptr<DatabaseConnection> connection = ConnectToSqlite(std::move(searched.database));
  HM_ASSIGN(const ServerTables tables, ServerTables::Read(*connection, ""));
  HM_ASSIGN(copy.neighbourhood, SearchNeighbourhood(*connection, tables, *focus));
  return copy;
}

Result<MetastoreCopy> OpenFile(const MetastoreSource& source, const Access& /*access*/, const CopyScope& scope) {
  const std::string& path = source.name;
  if (std::error_code failed; !std::filesystem::is_directory(path, failed)) {
    HM_ASSIGN(ByteSource bytes, OpenLocalSource(path));
    ByteStream stream(std::move(bytes));
    HM_ASSIGN(const std::string_view head, stream.Peek(16));
    if (head.starts_with(kSqliteMark)) return OpenSnapshotAround(path, scope.focus);
    HM_ASSIGN(LoadedDump dump, LoadDump(std::move(stream).Release()));
    // A dump's own stamp is in an unknown zone, and a copied file's time is too late: the earlier is the safer.
    return MetastoreCopy{std::move(dump.database), std::min(dump.made_at.value_or(INT64_MAX), ModifiedAt(path))};
  }
  HM_ASSIGN(LoadedDump dump, LoadDumpDirectory(path));
  return MetastoreCopy{std::move(dump.database), ModifiedAt(path)};
}

Result<MetastoreSource> LocateFile(const Setting& path, const Access& /*access*/) {
  return MetastoreSource{.name = path.value};
}

Strings SnapshotPrivileges(CatalogWrite /*write*/) { return {"write the snapshot and its directory"}; }

std::unexpected<Error> CannotRead(const MetastoreSource& source, const Error& error) {
  return Within("cannot read the metastore " + source.Described(), error);
}

Status Save(const MetastoreCopy& copy, const std::string& path) {
  HM_ASSIGN(SqliteDatabase snapshot, SqliteDatabase::OpenForWriting(std::filesystem::absolute(path)));
  HM_TRY(copy.database.CopyTo(snapshot));
  HM_TRY(snapshot.Execute("PRAGMA cache_size = -32000; PRAGMA threads = 2; BEGIN"));
  HM_TRY(IndexForSearch(snapshot));
  return snapshot.Execute(
      fmt::format("CREATE TABLE IF NOT EXISTS HIVEMEND_SNAPSHOT (FORMAT_VERSION INTEGER, COPIED_AT INTEGER); "
                  "DELETE FROM HIVEMEND_SNAPSHOT; INSERT INTO HIVEMEND_SNAPSHOT VALUES ({}, {}); COMMIT",
                  kFormatVersion, copy.copied_at));
}

Status AddFiles(const std::string& path, const FileSurvey& survey) {
  HM_ASSIGN(const auto tables, survey(path));
  HM_ASSIGN(SqliteDatabase snapshot, SqliteDatabase::OpenForWriting(std::filesystem::absolute(path)));
  HM_TRY(
      snapshot.Execute("BEGIN; DROP TABLE IF EXISTS HIVEMEND_FILES; CREATE TABLE HIVEMEND_FILES (TBL_ID INTEGER "
                       "PRIMARY KEY, FILES TEXT)"));
  HM_ASSIGN(SqliteStatement insert, snapshot.Prepare("INSERT INTO HIVEMEND_FILES VALUES (?, ?)"));
  for (const auto& [id, files] : tables) HM_TRY(insert.Run({id, files}, nullptr));
  return snapshot.Execute("COMMIT");
}

}  // namespace

const BackEnd kFileBackEnd{.name = "file",
                           .schemes = {},
                           .capabilities = {.is_live = false, .opens_by_name = true},
                           .find_in_site = NotInSite,
                           .locate = LocateFile,
                           .copy = OpenFile,
                           .open_writer = OpenSqlWriter,
                           .read_write_limits = NoWriteLimits,
                           .open_events = NoEvents,
                           .privileges = SnapshotPrivileges};

Result<std::unique_ptr<CatalogReader>> OpenCatalog(const MetastoreSource& source, const Access& access,
                                                   const CopyScope& scope) {
  Result<std::unique_ptr<CatalogReader>> catalog =
      source.back_end->copy(source, access, scope).and_then([&](MetastoreCopy copy) {
        return MakeSqlCatalog(std::move(copy.database), source.IsLive() ? std::nullopt : std::optional(copy.copied_at),
                              std::move(copy.neighbourhood));
      });
  if (!catalog) return CannotRead(source, catalog.error());
  return catalog;
}

Result<SqliteDatabase> OpenMetastoreCopy(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
  Result<MetastoreCopy> copy = source.back_end->copy(source, access, scope);
  if (!copy) return CannotRead(source, copy.error());
  return std::move(copy->database);
}

bool IsSnapshot(const std::string& path) {
  std::string head(kSqliteMark.size(), '\0');
  if (std::error_code failed; std::filesystem::is_regular_file(path, failed))
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == kSqliteMark;
}

Result<SqliteDatabase> OpenSnapshotFile(const std::string& path, bool writes) {
  std::error_code failed;
  if (!std::filesystem::exists(path, failed) && path != "-") return Invalid("there is no file {}", path);
  if (!IsSnapshot(path))
    return Invalid(
        "{0} is not a snapshot, and a dump cannot be changed; make one with `hivemend snapshot -m {0} -o FILE.db`",
        path);
  {
    HM_ASSIGN(MetastoreCopy copy, OpenSnapshot(path));
    if (!writes) return std::move(copy.database);
  }
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenForWriting(std::filesystem::absolute(path)));
  HM_TRY(database.Execute("PRAGMA trusted_schema = OFF; PRAGMA busy_timeout = 10000"));
  return database;
}

Result<Strings> WriteSnapshot(const MetastoreSource& source, const Access& access, const std::string& target,
                              const FileSurvey& survey) {
  std::error_code ignored;
  if (std::filesystem::exists(target, ignored) && !std::filesystem::is_regular_file(target, ignored)) {
    return Invalid("cannot write a snapshot to {}: it is not a regular file", target);
  }
  const Result<MetastoreCopy> copy = source.back_end->copy(source, access, {.for_snapshot = true});
  if (!copy) return CannotRead(source, copy.error());
  if (const Result<MetastoreSchema> schema = MetastoreSchema::Read(copy->database); !schema) {
    return CannotRead(source, schema.error());
  }
  // Table parameters can hold credentials, so the file is its owner's alone.
  HM_TRY(ReplaceFile(target, 0600, [&](const std::string& scratch) -> Status {
    if (const Status saved = Save(*copy, scratch); !saved) return Within("cannot write " + target, saved.error());
    return survey ? AddFiles(scratch, survey) : Status();
  }));
  HM_ASSIGN(const CopyGaps gaps, CopyGaps::Load(copy->database));
  return gaps.unknown_locations;
}

}  // namespace hivemend
