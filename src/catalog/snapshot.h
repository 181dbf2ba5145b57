#pragma once

#include <memory>
#include <string>

#include "catalog/catalog_reader.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_source.h"
#include "host/sqlite.h"

namespace hivemend {

/// Opens a snapshot, or makes a temporary one of a dump or a server. A file is told by its content, and "-" is a dump
/// on standard input. The scope matters only to a server.
Result<std::unique_ptr<CatalogReader>> OpenCatalog(const MetastoreSource& source, const Access& access,
                                                   const CopyScope& scope);

/// The same copy, as a database.
Result<SqliteDatabase> OpenMetastoreCopy(const MetastoreSource& source, const Access& access, const CopyScope& scope);

bool IsSnapshot(const std::string& path);

/// Refuses a file that is no snapshot.
Result<SqliteDatabase> OpenSnapshotFile(const std::string& path, bool writes);

/// Given a snapshot's path, tells what to keep of each table's files, by TBL_ID.
using FileSurvey = std::function<Result<std::map<std::int64_t, std::string>>(const std::string&)>;

/// Saves the metastore as a snapshot, and tells what a server would not hand over. `target` is replaced in one step.
Result<Strings> WriteSnapshot(const MetastoreSource& source, const Access& access, const std::string& target,
                              const FileSurvey& survey);

}  // namespace hivemend
