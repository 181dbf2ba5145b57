#pragma once

#include <optional>

#include "model/table.h"

namespace hivemend {

/// One entry of the metastore's log.
struct MetastoreEvent {
  std::int64_t id = 0;
  std::int64_t at = 0;
  std::string type;   ///< Such as ALTER_TABLE.
  std::string table;  ///< In lower case; empty if it is about no table.
  bool alters_table = false;
  bool is_load = false;  ///< It brought data or statistics, and changed nothing of how files are read.
  std::string who;       ///< Empty unless it is recorded.
  /// Of an ALTER TABLE from Hive 2.3 on, each with its names, columns, location and parameters.
  std::optional<std::pair<Table, Table>> change;
};

}  // namespace hivemend
