#pragma once

#include "model/column_mapping.h"
#include "model/tally.h"

namespace hivemend {

/// The parameter that marks a table as the old data of another, which it names.
inline constexpr const char* kBackupOf = "hivemend.backup_of";

/// Whether files of this format can be rewritten.
bool IsRewritable(const FileFormat& format);

/// How a table's files are written anew. Each is copied into `place`, and later changes places with its copy.
struct Rewrite {
  /// What becomes of the files of one layout.
  struct Recipe {
    std::string format;
    std::string file_columns;  ///< As ToString spells them.
    bool is_named = true;
    std::size_t width = 0;  ///< The fields of a line that are accounted for. Any more stay at its end.
    Strings partitions;     ///< Sorted.
    Strings files;          ///< Sorted. Only where a partition holds such files in several orders.
    ColumnMapping mapping;
  };

  std::string root;    ///< The table's location.
  std::string place;   ///< A quarantine of its own.
  Strings partitions;  ///< Sorted. The empty name is a table that has none.
  std::vector<Recipe> recipes;
  Tally tally;
  std::string backup_table;  ///< Empty for none.
  std::string old_columns;   ///< The table's, as the field `columns`.
  std::string new_columns;
  MappingWishes wishes;  ///< For a layout that comes later.
  /// Every nameless file is in the table's order, so one that comes later is too.
  bool takes_later_nameless = false;

  bool ChangesColumns() const { return old_columns != new_columns; }

  /// Where a file or directory of the table has its new copy, and where the old one is kept.
  std::string CopyOf(std::string_view location) const;
  std::string BackupOf(std::string_view location) const;
};

/// The place of the new copy, from that of the old file.
std::string CopyBeside(std::string_view backup);

}  // namespace hivemend
