#pragma once

#include "model/finding.h"
#include "model/state.h"

namespace hivemend {

/// One database, table or partition that is not the same in two metastores.
struct Difference {
  std::string database;  ///< Only for a database itself.
  std::string table;
  Transition change;  ///< Of a thing that is in both, with only the fields that differ.
  bool is_harmful = false;
};

/// A table that two metastores have in different forms, with the partitions that both have.
struct TableVersions {
  Table before;
  Table after;
  std::vector<Partition> partitions_before;
  std::vector<Partition> partitions_after;
  std::string hive_version;
};

struct Differences {
  std::vector<Difference> changes;
  std::vector<Finding> findings;  ///< What the changes do to files that were written before them.
  Strings engines;
  Strings not_compared;
  bool is_complete = true;  ///< No whole table is among those.
};

}  // namespace hivemend
