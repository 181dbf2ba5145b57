#pragma once

#include <set>

#include "model/file_facts.h"
#include "model/file_profile.h"
#include "schema/iceberg/name_mapping.h"
#include "schema/iceberg/quirks.h"
#include "schema/rewrite_recipe.h"

namespace hivemend {

/// A Hive table's columns, and what they become.
struct IcebergShape {
  Fields declared;
  IcebergFields fields;  ///< The same, in the same order. Partition keys are not among them.
  NameMapping names;
  MappingWishes wishes;
  bool copies_int96 = false;
  bool copies_narrower = false;
  bool is_of_copies = false;  ///< The files are a migration's own, so their bounds are loose already.

  /// A file's columns under their true names: one that has none is in the table's order.
  Fields StoredIn(const FileTraits& traits) const;
  ColumnMapping SourcesIn(const FileTraits& traits) const;

  /// Has `names` cover such a file as far as it can, and its copy wholly.
  void AddNamesOf(const FileTraits& traits, int& last_id);
};

/// One primitive column of a file that feeds a field.
struct FedLeaf {
  std::size_t leaf = 0;  ///< Within FileProfile::leaves.
  std::string path;
  const Type* stored = nullptr;
  const IcebergField* field = nullptr;
  bool repeats = false;  ///< It lies within a list or a map.
  const Type* declared = nullptr;
};

/// What it takes for Iceberg's readers to get a file's rows as they were written.
struct IcebergFit {
  std::set<Quirk> quirks;
  std::string obstacle;  ///< Why not even a copy would do; empty if one would.
  RewriteRecipe recipe;
  std::vector<FedLeaf> leaves;  ///< They point into the shape and the file's schema.

  bool NeedsCopy() const { return !quirks.empty() && hivemend::NeedsCopy(*quirks.begin()); }
};

/// The leaves of which the footer does not tell enough.
std::vector<std::size_t> LeavesToRead(const IcebergShape& shape, const FileTraits& traits, const FileProfile& profile);

/// Of a sound file, whose profile covers those.
IcebergFit FitOf(const IcebergShape& shape, const FileTraits& traits, const FileProfile& profile);

/// Why Iceberg misreads a column that is stored so; nothing if it does not.
std::optional<Quirk> TypeQuirk(Container container, const Type& stored, const Type& field);

/// Whether some reader of Iceberg gives its days before 1582 other names than its writer did.
bool MisreadsOldDays(const FileTraits& traits);

std::size_t CountLeaves(const Type& type);

}  // namespace hivemend
