#pragma once

#include "operations/session.h"
#include "whatif/warehouse_view.h"

namespace hivemend {

/// A session's warehouse, as a preview sees it.
class ScannedWarehouseView : public WarehouseView {
 public:
  /// With `from_snapshot`, files are known only from what the snapshot saved.
  ScannedWarehouseView(const Session& session, bool from_snapshot);

  std::string MetastoreVersion() const override { return warehouse_.catalog().Info().hive_version; }
  std::vector<Database> Databases() const override { return warehouse_.databases(); }
  Strings TableNames() const override { return warehouse_.TableNames(); }
  Result<Table> ReadTable(const std::string& full_name) const override;
  Result<std::vector<Partition>> ReadPartitions(const Table& table) const override;
  TableFiles ReadFiles(const Table& table) const override;
  std::optional<TableFiles> ReadDirectory(const Table& table) const override;
  bool IsAbsent(const std::string& location) const override;
  std::string Identity(std::string_view location) const override;
  std::vector<Overlap> OverlapsOf(const Claims& subject, const std::vector<Claims>& changed,
                                  const std::set<std::string>& outdated) const override;

  std::uint64_t files_read() const { return progress_.files; }

 private:
  /// A script may name any directory of the machine that runs the preview. Only the warehouse's own are looked at.
  bool IsOnOwnDisk(const std::string& location) const;
  TableFiles Scan(const Table& table) const;
  TableFiles Saved(const Table& table) const;

  const Warehouse& warehouse_;
  ScanOptions options_;
  bool from_snapshot_;
  mutable Workers workers_;
  mutable ScanProgress progress_;
};

}  // namespace hivemend
