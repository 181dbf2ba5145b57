#pragma once

#include "model/tally.h"
#include "schema/rewrite_recipe.h"

namespace hivemend {

/// How a table's files are written anew. Each is copied into `place`, and later changes places with its copy.
struct Rewrite {
  std::string root;    ///< The table's location.
  std::string place;   ///< A quarantine of its own.
  Strings partitions;  ///< Sorted. The empty name is a table that has none.
  std::vector<RewriteRecipe> recipes;
  Tally tally;
  std::string backup_table;  ///< Empty for none.
  std::string old_columns;   ///< The table's, as the field `columns`.
  std::string new_columns;
  MappingWishes wishes;  ///< For a layout that comes later.
  /// Every positional file is in the table's order, so one that comes later is too.
  bool takes_later_positional = false;

  bool ChangesColumns() const { return old_columns != new_columns; }

  /// Where a file or directory of the table has its new copy, and where the old one is kept.
  std::string CopyOf(std::string_view location) const;
  std::string BackupOf(std::string_view location) const;
};

/// The place of the new copy, from that of the old file.
std::string CopyBeside(std::string_view backup);

}  // namespace hivemend
