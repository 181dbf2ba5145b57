#pragma once

#include "model/location.h"
#include "whatif/warehouse_view.h"

namespace hivemend {

/// A metastore with only the default database, and no files that can be looked at.
class EmptyWarehouse : public WarehouseView {
 public:
  explicit EmptyWarehouse(std::string version) : version_(std::move(version)) {}

  std::string MetastoreVersion() const override { return version_; }
  std::vector<Database> Databases() const override { return {{"default", {"hdfs://cluster/user/hive/warehouse"}}}; }
  Strings TableNames() const override { return {}; }
  Result<Table> ReadTable(const std::string& full_name) const override {
    return Fail(ErrorKind::kAbsent, "there is no table {}", full_name);
  }
  Result<std::vector<Partition>> ReadPartitions(const Table& /*table*/) const override { return {}; }
  TableFiles ReadFiles(const Table& /*table*/) const override { return {}; }
  std::optional<TableFiles> ReadDirectory(const Table& /*table*/) const override { return std::nullopt; }
  bool IsAbsent(const std::string& /*location*/) const override { return false; }
  std::string Identity(std::string_view location) const override { return Location::Parse(location).ToString(); }
  std::vector<Overlap> OverlapsOf(const Claims& /*subject*/, const std::vector<Claims>& /*changed*/,
                                  const std::set<std::string>& /*outdated*/) const override {
    return {};
  }

 private:
  std::string version_;
};

}  // namespace hivemend
