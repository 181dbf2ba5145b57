#include "whatif/moved_tables.h"

#include "base/entries_below.h"
#include "model/location.h"

namespace hivemend {

Strings MovedTables::PlacesOf(const WarehouseView::Claims& claims) const {
  Strings places = claims.outside_partitions;
  places.insert(places.end(), {claims.table.location, claims.table.spark_path});
  std::erase(places, "");
  for (std::string& place : places) place = warehouse_view_.Identity(place);
  return places;
}

void MovedTables::Note(const Table& table, Strings outside_partitions) {
  for (const std::string& place : PlacesOf({table, outside_partitions})) by_place_[place].insert(&table);
  outside_partitions_[&table] = std::move(outside_partitions);
}

std::vector<WarehouseView::Claims> MovedTables::Near(const WarehouseView::Claims& subject) const {
  if (by_place_.empty()) return {};
  std::set<const Table*> tables;
  for (const std::string& place : PlacesOf(subject)) {
    for (std::string_view above = place; !above.empty(); above = ParentPath(above)) {
      if (const auto found = by_place_.find(above); found != by_place_.end()) tables.insert_range(found->second);
    }
    for (const auto& [below, there] : EntriesBelow(by_place_, place)) tables.insert_range(there);
  }
  std::vector<WarehouseView::Claims> near;
  for (const Table* table : tables) {
    const auto found = outside_partitions_.find(table);
    if (found != outside_partitions_.end() && table->FullName() != subject.table.FullName())
      near.push_back({*table, found->second});
  }
  return near;
}

}  // namespace hivemend
