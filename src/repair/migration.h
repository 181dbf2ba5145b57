#pragma once

#include "formats/iceberg/metadata.h"
#include "model/location.h"
#include "model/tally.h"
#include "schema/iceberg/file_fit.h"

namespace hivemend {

/// How a Hive table becomes an Iceberg table over the same files.
struct Migration {
  NewIcebergTable table;  ///< Its properties are only hivemend's own. The table's join them when it is written.
  IcebergShape shape;
  std::string place;
  Tally files;
  Tally copied;
  std::uint64_t rows = 0;
  bool cuts_nanoseconds = false;

  /// Where the copy of a data file lies, if it gets one.
  std::string CopyOf(std::string_view location) const;

  std::string MetadataLocation() const { return fmt::format("{}/metadata/00000-{}.metadata.json", place, table.uuid); }
};

Json ToJson(const Migration& migration);
Result<Migration> MigrationFromJson(const Json& json);

/// Whether and how one table can be migrated.
struct MigrationVerdict {
  enum class Kind : std::uint8_t { kAsItIs, kWithCopies, kNeedsRepair, kNeedsDecision, kCannot };

  /// What an engine's own `migrate` would do.
  struct Stock {
    std::string engine;  ///< The version that was measured.
    StockOutcome outcome = StockOutcome::kRight;
    Strings because;
  };

  std::string table;
  Kind kind = Kind::kCannot;
  std::string reason;  ///< Empty if it can go.
  Tally files;
  Tally copied;
  std::map<Quirk, Tally> quirks;
  Strings changes_of_meaning;
  std::optional<Stock> spark;  ///< Nothing where its files were not all seen.
  std::optional<Stock> trino;  ///< Nor where no Trino is chosen.

  /// "files whose columns have no names: 3 files, 1.5 MiB", for each reason to copy.
  Strings CopyReasons() const;
};

constexpr std::string_view NameOf(MigrationVerdict::Kind kind) {
  return std::array{"as-it-is", "with-copies", "needs-repair", "needs-decision", "cannot"}.at(std::to_underlying(kind));
}

Json ToJson(const MigrationVerdict& verdict);

}  // namespace hivemend
