#pragma once

#include <set>

#include "scan/warehouse.h"

namespace hivemend {

/// Where a table's own files lead, outside its directory.
struct IndirectPlaces {
  Strings of_links;     ///< As identities.
  Strings of_metadata;  ///< The texts in a table format's metadata, or a symlink manifest, that may name such a place.
  bool is_table_format = false;
};

struct IndirectSearch {
  const Resolver& resolver;
  /// The names of databases' directories and of those above them. Elsewhere, a directory stands for its files, of which
  /// there may be millions.
  std::set<std::string, std::less<>> shared_names;
  /// Every directory must be listed, and a plain table's too is searched for the marks of a table format.
  bool is_exhaustive = false;
};

/// Fails if any of its metadata is out of reach, or is there and cannot be read.
Result<IndirectPlaces> FindIndirectPlaces(const IndirectSearch& search, const Table& table, Strings outside_partitions);

/// The same for a table that is known only by its directory.
Result<IndirectPlaces> FindIndirectPlaces(const IndirectSearch& search, const std::string& location);

}  // namespace hivemend
