#pragma once

#include "repair/plan/stated_order.h"

namespace hivemend {

/// The order that some files hold a table's columns in.
struct FileOrder {
  Strings columns;  ///< A field that belongs to no column has the file's own name for it, or none that the table has.
  Strings partitions;
  Grade grade = Grade::kSuspected;  ///< The worst of its files'.
  bool assumes_rename = false;      ///< Of a column of named files that has moved too.
};

/// One for each order. Files that end early count with an order that goes on.
std::vector<FileOrder> FileOrders(const TableFacts& facts, const std::vector<FileBatch>& batches);

/// The type with its struct fields, at every depth, in the order that the stored one has them.
Type InStoredOrder(Type declared, const Type& stored);

}  // namespace hivemend
