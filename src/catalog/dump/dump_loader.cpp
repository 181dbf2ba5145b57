#include "catalog/dump/dump_loader.h"

#include <filesystem>
#include <set>

#include "base/charset.h"
#include "base/codec.h"
#include "catalog/dump/dump_parser.h"
#include "host/local_file.h"

namespace hivemend {
namespace {

Result<DumpMarks> LoadFile(ByteSource source, CopyTables& tables) {
  ByteStream packed(std::move(source));
  HM_ASSIGN(const std::string_view magic, packed.Peek(2));
  const Codec codec = magic.starts_with("\x1F\x8B") ? Codec::kGzip : Codec::kNone;
  ByteStream stream(Decompressed(codec, std::move(packed).Release()));
  HM_ASSIGN(const std::string_view head, stream.Peek(8));
  if (head.starts_with("PGDMP") || head.starts_with("toc.dat")) {
    return Unsupported(
        "it is an archive of pg_dump; convert it to SQL with `pg_restore -f metastore.sql FILE`, and give -m "
        "metastore.sql");
  }
  HM_ASSIGN(ByteSource text, AsUtf8(std::move(stream).Release()));
  return ParseDump(std::move(text), tables);
}

}  // namespace

Result<LoadedDump> LoadDump(ByteSource source) {
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view head, stream.Peek(1));
  if (head.empty()) return Invalid("it is empty");
  HM_ASSIGN(SqliteDatabase database, NewCopyDatabase());
  CopyTables tables(database);
  HM_ASSIGN(const DumpMarks marks, LoadFile(std::move(stream).Release(), tables));
  if (!marks.has_opened) HM_TRY(tables.NoteUnknownEnd());
  HM_TRY(tables.Finish());
  return LoadedDump{std::move(database), marks.made_at};
}

Result<LoadedDump> LoadDumpDirectory(const std::string& directory) {
  std::set<std::filesystem::path> files;
  std::error_code failed;
  for (const auto& entry : std::filesystem::directory_iterator(directory, failed)) {
    const std::string name = Lower(entry.path().filename().string());
    if (!name.starts_with('.') && (name.ends_with(".sql") || name.ends_with(".sql.gz"))) files.insert(entry.path());
  }
  if (failed) return Fail(ErrorKind::kUnreadable, "{}", failed.message());
  if (files.empty()) return Invalid("it is a directory with no .sql file");
  HM_ASSIGN(SqliteDatabase database, NewCopyDatabase());
  CopyTables tables(database);
  bool are_all_closed = true;
  for (const std::filesystem::path& file : files) {
    const auto loaded =
        OpenLocalSource(file).and_then([&](ByteSource source) { return LoadFile(std::move(source), tables); });
    if (!loaded) return Within(file.filename().string(), loaded.error());
    are_all_closed = are_all_closed && loaded->has_opened;
  }
  if (!are_all_closed) HM_TRY(tables.NoteUnknownEnd());
  HM_TRY(tables.Finish());
  return LoadedDump{std::move(database)};
}

}  // namespace hivemend
