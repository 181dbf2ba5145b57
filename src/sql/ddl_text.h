#pragma once

#include "sql/statement.h"

namespace hivemend {

/// A type with its struct fields quoted.
std::string HiveType(const Type& type);

/// A column's name, back-quoted only if it must be.
std::string PlainOrQuoted(const std::string& name);

/// An ADD, REPLACE or CHANGE of columns as one line of HiveQL, with CASCADE. Empty for any other change.
std::string WithCascade(const AlterTable& alter);

/// The statement that points Spark's `path` at the table's LOCATION.
std::string RepointPath(const Table& table);

}  // namespace hivemend
