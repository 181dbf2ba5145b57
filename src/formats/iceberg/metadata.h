#pragma once

#include <set>

#include "model/table.h"
#include "schema/iceberg/name_mapping.h"
#include "storage/store.h"

namespace hivemend {

struct IcebergSnapshot {
  std::int64_t id = 0;
  std::int64_t made_at = 0;  ///< In seconds.
  std::string operation;
  std::string manifest_list;
  Strings manifests;  ///< The first writers named them here, and kept no list.
  bool is_first = false;
};

/// What hivemend needs of a table's metadata file.
struct IcebergMetadata {
  std::string uuid;
  std::string location;
  IcebergFields fields;
  std::set<std::pair<int, std::string>> past_columns;  ///< Each id with each name that it has had, in lower case.
  std::vector<int> identity_keys;                      ///< The fields whose values a partition gives.
  Parameters properties;
  NameMapping names;
  std::vector<IcebergSnapshot> snapshots;
  std::int64_t current_id = -1;
  Strings earlier;  ///< The metadata files before this one, oldest first.

  /// Null while the table has never been written.
  const IcebergSnapshot* Current() const;

  /// Whether it has taken in files of other writers, and still has all of its history.
  bool RemembersMigration() const;
};

/// Damage fails as kInvalid; a later format version and encryption as kUnsupported.
Result<IcebergMetadata> ReadIcebergMetadata(const InputFile& file);

/// Of "00012-UUID.metadata.json" and "v12.metadata.json"; nothing for any other name.
std::optional<std::int64_t> MetadataVersionOf(std::string_view name);

/// A table of format version 2 whose one snapshot adds every file.
struct NewIcebergTable {
  static constexpr int kFirstKeyId = 1000;

  std::string uuid;
  std::string location;
  IcebergFields columns;
  IcebergFields keys;
  int last_id = 0;
  Parameters properties;
  std::int64_t snapshot_id = 0;

  Json SchemaJson() const;
  Json SpecJson() const;
};

struct SnapshotTotals {
  Tally files;
  std::uint64_t rows = 0;
};

std::string MetadataText(const NewIcebergTable& table, const std::string& manifest_list, const SnapshotTotals& totals,
                         std::int64_t now);

}  // namespace hivemend
