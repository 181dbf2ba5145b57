#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "catalog/copy/focus.h"
#include "model/partition_filter.h"

namespace hivemend {

/// How much of a live metastore a command needs. Without a focus, every table's name and location is copied.
struct CopyScope {
  /// Whether a table, by its full name, is needed with its columns and partitions. Null for all.
  std::function<bool(const std::string&)> wants;
  PartitionFilter filter;
  bool for_snapshot = false;  ///< Also copy what no rule reads, such as grants.
  bool with_events = false;   ///< The latest; those that alter a table that `wants` names come with their messages.
  bool with_partition_drops = false;  ///< Only those events, but all of them and with their messages.
  bool for_references = false;        ///< Also copy all else that may name a place.
  bool only_names = false;            ///< Of partitions.
  std::optional<Focus> focus;
};

struct TableName {
  std::int64_t id = 0;
  std::string database;
  std::string name;
  std::string view_text;
};

/// The ids of the tables wanted, and of those that the views among them may read.
std::set<std::int64_t> ChosenTables(const CopyScope& scope, const std::vector<TableName>& tables);

}  // namespace hivemend
