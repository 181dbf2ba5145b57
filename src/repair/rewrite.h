#pragma once

#include "model/tally.h"
#include "schema/rewrite_recipe.h"

namespace hivemend {

/// How small files become large ones.
struct Compaction {
  static constexpr std::uint64_t kDefaultTarget = std::uint64_t{256} << 20;

  std::uint64_t target_size = kDefaultTarget;
  bool is_bucketed = false;
  Tally before;  ///< All the files of its partitions.
  std::uint64_t files_after = 0;
};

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

  std::optional<Compaction> compaction;
  bool only_merges = false;  ///< Columns and values stay as they are, and so does a file that is merged with none.

  bool ChangesColumns() const { return old_columns != new_columns; }

  /// Where a file or directory of the table has its new copy, and where the old one is kept.
  std::string CopyOf(std::string_view location) const;
  std::string BackupOf(std::string_view location) const;
  /// Where it lies after a switch without a pause, and the directory that holds all such places.
  std::string SideOf(std::string_view location) const;
  std::string Side() const;
};

/// Why a cut-over in place needs --offline.
inline constexpr std::string_view kOldAndNewFiles =
    "its directories hold some old files and some new, so its writers must pause too";

/// The place of the new copy, from that of the old file.
std::string CopyBeside(std::string_view backup);

}  // namespace hivemend
