#pragma once

#include <memory>
#include <vector>

#include "model/table.h"

namespace hivemend {

/// The table parameter that a repair sets when it moves the columns of files without column names. What was recorded
/// under another value no longer says what the files hold.
inline constexpr const char* kReorderedMark = "hivemend.reordered";

/// Partitions whose own columns were in another order than their table's.
struct ReorderedPartitions {
  std::shared_ptr<const ColumnList> columns;
  Strings names;  ///< Sorted.
};

/// A span in which a table was seen with one column list. A single sighting is a span of no length.
struct ColumnEra {
  std::shared_ptr<const ColumnList> columns;
  std::int64_t from = 0;
  std::int64_t until = 0;
  std::int64_t created = 0;
  std::string table;
  std::string path;  ///< Of its location, so that a NameNode's new name is no change.
  bool drop_deletes_data = false;
  std::string mark;
  std::int64_t altered_at = 0;  ///< Hive's stamp of the latest ALTER, of whatever kind.
  std::string altered_by;
  std::optional<std::vector<ReorderedPartitions>> partitions;  ///< Nothing if not all were looked at.

  // How it began.
  std::int64_t changed_at = 0;  ///< The time of an ALTER since the sighting before; 0 if there is none.
  std::string changed_by;
  bool is_made_again = false;  ///< The table was dropped, and another was created over its files.

  static ColumnEra Sighting(const Table& table, std::int64_t at);
};

/// Whether its columns in the metastore are whole, and are what its files are read by.
bool HasRecordedColumns(const Table& table);

/// Oldest first.
using ColumnEras = std::vector<ColumnEra>;

/// Adds what is no older than the last era. It starts afresh if the table no longer has the same files.
void Extend(ColumnEras& eras, ColumnEra later);

/// What has become of an earlier era's columns.
struct EraOutcome {
  Strings owners;           ///< What each is called now. A dropped one keeps its name.
  bool next_moves = false;  ///< The next era has some column in another position.
  bool is_moved = false;    ///< So has the present one.
  bool differs = false;     ///< By more than columns that were added at the end.
  bool is_exact = true;     ///< No change since could be read in two ways.
  bool is_same_table = true;
};

/// Under which columns a file was written.
struct WrittenUnder {
  enum class Certainty : std::uint8_t {
    kCertain,
    kProbable,  ///< After the era was last seen, and before the ALTER that seems to have ended it.
    kBetween,   ///< After it was last seen, and before the next was.
  };

  std::size_t era = 0;
  Certainty certainty = Certainty::kCertain;
  const ColumnList* partition_columns = nullptr;  ///< As recorded, if they were in another order.

  bool operator==(const WrittenUnder&) const = default;
};

/// A table's column lists up to the present one.
struct ColumnHistory {
  ColumnEras eras;
  std::vector<EraOutcome> outcomes;  ///< One for each era.

  /// Nothing for a file that the history says nothing new about.
  std::optional<WrittenUnder> OfFile(std::int64_t written_at, const std::string& partition) const;
};

}  // namespace hivemend
