#pragma once

#include "rules/analysis/specimen.h"

namespace hivemend {

/// The order that some files hold a table's columns in.
struct FileOrder {
  Strings columns;  ///< A field that belongs to no column has the file's own name for it, or none that the table has.
  Strings partitions;
  bool proven = true;  ///< Otherwise their values only suggest it.
};

/// Whether anything but the look of their values speaks for this order of a specimen's files.
bool IsProven(const TableFacts& facts, const Specimen& specimen, const Strings& order);
/// One for each order. Files that end early count with an order that goes on.
std::vector<FileOrder> FileOrders(const TableFacts& facts);
/// Whether the values of every nameless file fit the table's list clearly better than this other one.
bool ValuesRuleOut(const TableFacts& facts, const Fields& rival);
/// How the values of a nameless file rule out the order that was stated for it; empty if none does.
std::string Contradiction(const TableFacts& stated);
/// The type with its struct fields, at every depth, in the order that the stored one has them.
Type InStoredOrder(Type declared, const Type& stored);

}  // namespace hivemend
