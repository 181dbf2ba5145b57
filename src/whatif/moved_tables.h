#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "whatif/warehouse_view.h"

namespace hivemend {

/// The tables that statements have made or moved, by place, so that a statement's cost does not grow with their number.
class MovedTables {
 public:
  explicit MovedTables(const WarehouseView& warehouse_view) : warehouse_view_(warehouse_view) {}

  /// Must follow each change of the table's places. The table must stay where it is in memory.
  void Note(const Table& table, Strings outside_partitions);
  void Forget(const Table& table) { outside_partitions_.erase(&table); }

  /// The other tables that have, or once had, a place at, above or below one of the subject's.
  std::vector<WarehouseView::Claims> Near(const WarehouseView::Claims& subject) const;

 private:
  Strings PlacesOf(const WarehouseView::Claims& claims) const;

  const WarehouseView& warehouse_view_;
  std::map<const Table*, Strings> outside_partitions_;
  std::map<std::string, std::set<const Table*>, std::less<>> by_place_;
};

}  // namespace hivemend
