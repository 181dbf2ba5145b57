#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "whatif/surroundings.h"

namespace hivemend {

/// The tables that statements have made or moved, by place, so that a statement's cost does not grow with their number.
class MovedTables {
 public:
  explicit MovedTables(const Surroundings& surroundings) : surroundings_(surroundings) {}

  /// Must follow each change of the table's places. The table must stay where it is in memory.
  void Note(const Table& table, Strings outside_partitions);
  void Forget(const Table& table) { outside_partitions_.erase(&table); }

  /// The other tables that have, or once had, a place at, above or below one of the subject's.
  std::vector<Surroundings::Claims> Near(const Surroundings::Claims& subject) const;

 private:
  Strings PlacesOf(const Surroundings::Claims& claims) const;

  const Surroundings& surroundings_;
  std::map<const Table*, Strings> outside_partitions_;
  std::map<std::string, std::set<const Table*>, std::less<>> by_place_;
};

}  // namespace hivemend
