#pragma once

#include "model/column_history.h"

namespace hivemend {

/// How one column list became another, as far as the two lists show.
struct ColumnChanges {
  Strings successors;  ///< Per old column, its new name; empty if it was dropped.
  Strings moved;
  Strings added;
  Strings dropped;
  Strings renamed;  ///< "old to new"
  Strings retyped;
  bool shifts = false;  ///< Some position now belongs to another column.

  static ColumnChanges Between(const Fields& before, const Fields& after);
  bool OnlyAppends() const { return !shifts && dropped.empty() && renamed.empty() && retyped.empty(); }
  /// "moved a and b; added c"
  std::string Words() const;
};

/// Follows each era's columns to the last one's. Null if the columns have not changed since hivemend last ordered them.
std::shared_ptr<const ColumnHistory> FollowEras(ColumnEras eras);

/// "moved a and b, by etl", for the change that began an era other than the first.
std::string ChangeWords(const ColumnEras& eras, std::size_t era);

}  // namespace hivemend
