#pragma once

#include "formats/avro/avro_writer.h"
#include "formats/iceberg/manifests.h"
#include "formats/iceberg/metadata.h"

namespace hivemend {

/// Writes the manifests of a new table as its files come, and then their list.
class SnapshotWriter {
 public:
  /// Stores a file under this name, and gives its location.
  using Store = std::function<Result<std::string>(const std::string& name, std::string_view bytes)>;

  SnapshotWriter(const NewIcebergTable& table, Store store)
      : table_(table), store_(std::move(store)), ranges_(table.keys.size()) {}

  Status Add(const ManifestEntry& entry);

  /// Gives the location of the list.
  Result<std::string> Finish();

  const SnapshotTotals& totals() const { return totals_; }

 private:
  /// The values of one partition key in the open manifest.
  struct KeyRange {
    bool has_null = false;
    Value lowest;
    Value highest;
  };

  void AddPartition(const Values& partition);
  Status CloseManifest();

  const NewIcebergTable& table_;
  Store store_;
  AvroBytes entries_;
  SnapshotTotals open_;
  std::vector<KeyRange> ranges_;
  AvroBytes manifests_;
  std::size_t manifest_count_ = 0;
  SnapshotTotals totals_;
};

}  // namespace hivemend
