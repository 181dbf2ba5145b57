#pragma once

#include "model/column_history.h"
#include "scan/warehouse.h"

namespace hivemend {

/// Among earlier records, that of the table in a sighting: by its name and time of creation, else under the name that
/// it had, else that of the table which it replaced. `like` is asked only if need be. Empty if there is none.
Result<ColumnEras> FindSameTable(const Warehouse& now, const ColumnEra& sighting, std::vector<ColumnEras> named,
                                 const std::function<Result<std::vector<ColumnEras>>()>& like);

/// Gathers the partitions whose columns are in another order than their table's.
class ReorderedPartitionFinder {
 public:
  explicit ReorderedPartitionFinder(const Table& table) : table_(table) {}

  void Add(const std::string& name, const StorageDescriptor& storage);
  std::vector<ReorderedPartitions> Take() &&;

 private:
  const Table& table_;
  std::map<std::shared_ptr<const ColumnList>, std::optional<std::size_t>> places_;
  std::vector<ReorderedPartitions> found_;
};

}  // namespace hivemend
