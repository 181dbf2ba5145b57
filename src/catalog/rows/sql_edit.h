#pragma once

#include "catalog/rows/sql_states.h"

namespace hivemend {

/// An item within the transaction that changes it.
struct ItemEdit {
  Transition change;
  StoredItem stored;
};

/// One transaction's work on one table.
struct SqlEdit {
  SqlStates& states;
  RowStore& rows;
  const StoredItem& table;
  bool is_snapshot;
  Parameters& known_lists;  ///< CD_IDs by their columns, that this table's items were given.
  Strings released_lists;   ///< CD_IDs that some item has left.
};

// sql_column_lists.cpp
/// Points each item at a list of its new columns. A list is never edited, since others may share it.
Status RepointColumns(SqlEdit& edit, std::span<const ItemEdit> items);
Status RemoveUnusedLists(SqlEdit& edit);

// sql_partitions.cpp
/// Makes bare rows for the items, from their record or else from the table's.
Status InsertPartitions(SqlEdit& edit, const std::string& table, std::span<ItemEdit> items);
Status DeletePartitions(SqlEdit& edit, std::span<const ItemEdit> items);
Status DeleteDescriptors(SqlEdit& edit, std::span<const ItemEdit> items);

// sql_tables.cpp
/// Makes bare rows for a view or a table.
Status InsertTable(SqlEdit& edit, const std::string& table, const std::string& like, ItemEdit& item);
Status DeleteTable(SqlEdit& edit, const ItemEdit& item);

// sql_fields.cpp
/// Writes every field that differs.
Status WriteFields(SqlEdit& edit, std::span<const ItemEdit> items);

}  // namespace hivemend
