#include "catalog/snapshot.h"

#include <sys/stat.h>

#include <filesystem>

#include "base/output_file.h"
#include "catalog/dump_loader.h"
#include "catalog/metastore_schema.h"
#include "catalog/sql_catalog.h"
#include "model/datetime.h"

namespace hivemend {
namespace {

// docs/metastore.md describes the format.
constexpr std::int64_t kFormatVersion = 1;

struct MetastoreCopy {
  SqliteDatabase database;
  std::int64_t copied_at = 0;
};

std::int64_t ModifiedAt(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mtime : Now();
}

Result<MetastoreCopy> OpenSnapshot(const std::string& path) {
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenReadOnly(std::filesystem::absolute(path)));
  HM_TRY(database.Execute("PRAGMA trusted_schema = OFF; PRAGMA cache_size = -16000; BEGIN"));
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

Result<MetastoreCopy> OpenCopy(const std::string& source) {
  HM_ASSIGN(ByteSource bytes, OpenLocalSource(source));
  ByteStream stream(std::move(bytes));
  HM_ASSIGN(const std::string_view head, stream.Peek(16));
  if (head.starts_with("SQLite format 3")) return OpenSnapshot(source);
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenForWriting(""));
  HM_ASSIGN(const std::optional<std::int64_t> made_at, LoadDump(std::move(stream).Release(), database));
  // A dump's own stamp is in an unknown zone, and a copied file's time is too late: the earlier is the safer.
  return MetastoreCopy{std::move(database), std::min(made_at.value_or(INT64_MAX), ModifiedAt(source))};
}

Result<MetastoreCopy> OpenNamedCopy(const std::string& source) {
  // The rest of a URL may hold a password, so only its scheme is repeated.
  if (const std::size_t scheme = source.find("://"); scheme != std::string::npos) {
    return Unsupported("cannot connect to a {}:// metastore: give a mysqldump of its database, or a snapshot",
                       source.substr(0, scheme));
  }
  Result<MetastoreCopy> copy = OpenCopy(source);
  if (!copy) return Within("cannot read the metastore " + source, copy.error());
  return copy;
}

Status Save(const MetastoreCopy& copy, const std::string& path) {
  HM_ASSIGN(SqliteDatabase snapshot, SqliteDatabase::OpenForWriting(std::filesystem::absolute(path)));
  HM_TRY(copy.database.CopyTo(snapshot));
  return snapshot.Execute(
      fmt::format("CREATE TABLE IF NOT EXISTS HIVEMEND_SNAPSHOT (FORMAT_VERSION INTEGER, COPIED_AT INTEGER); "
                  "DELETE FROM HIVEMEND_SNAPSHOT; INSERT INTO HIVEMEND_SNAPSHOT VALUES ({}, {})",
                  kFormatVersion, copy.copied_at));
}

}  // namespace

Result<std::unique_ptr<CatalogReader>> OpenCatalog(const std::string& source) {
  HM_ASSIGN(MetastoreCopy copy, OpenNamedCopy(source));
  Result<std::unique_ptr<CatalogReader>> catalog = MakeSqlCatalog(std::move(copy.database), copy.copied_at);
  if (!catalog) return Within("cannot read the metastore " + source, catalog.error());
  return catalog;
}

Status WriteSnapshot(const std::string& source, const std::string& target) {
  std::error_code ignored;
  if (std::filesystem::equivalent(source, target, ignored)) return Invalid("{} is the metastore being read", target);
  if (std::filesystem::exists(target, ignored) && !std::filesystem::is_regular_file(target, ignored)) {
    return Invalid("cannot write a snapshot to {}: it is not a regular file", target);
  }
  HM_ASSIGN(const MetastoreCopy copy, OpenNamedCopy(source));
  if (const Result<MetastoreSchema> schema = MetastoreSchema::Read(copy.database); !schema) {
    return Within("cannot read the metastore " + source, schema.error());
  }
  // Table parameters can hold credentials, so the file is its owner's alone.
  return ReplaceFile(target, 0600, [&](const std::string& scratch) -> Status {
    if (const Status saved = Save(copy, scratch); !saved) return Within("cannot write " + target, saved.error());
    return {};
  });
}

}  // namespace hivemend
