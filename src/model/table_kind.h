#pragma once

#include <cstdint>
#include <string_view>

#include "model/table.h"

namespace hivemend {

enum class TableKind : std::uint8_t {
  kPlain,
  kSparkOnly,  ///< The metastore holds a placeholder column, and only Spark's properties describe the files.
  kView,
  kAcid,
  kIceberg,
  kDelta,
  kHudi,
  kPaimon,
  kStorageHandler,
};

TableKind KindOf(const Table& table);
std::string_view NameOf(TableKind kind);
/// Whether the table's rows are simply the files in its directories.
inline bool HasPlainFiles(TableKind kind) { return kind == TableKind::kPlain || kind == TableKind::kSparkOnly; }

/// Spark's name for the format of a table that it made with USING or saveAsTable, in lower case; else empty.
std::string SparkProvider(const Table& table);
/// Whether LOCATION is the stand-in that Spark gives a table whose data is at `path` alone.
bool HasPlaceholderLocation(const Table& table);

/// The table format that a directory of this name is the mark of, or kPlain.
TableKind KindMarkedBy(std::string_view directory_name);

/// The parameters that lead to an Iceberg table's current metadata file, and to the one before it.
inline constexpr const char* kMetadataPointer = "metadata_location";
inline constexpr const char* kPreviousPointer = "previous_metadata_location";

/// The parameter that marks a table as the old data of another, which it names.
inline constexpr const char* kBackupOf = "hivemend.backup_of";

}  // namespace hivemend
