#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace hivemend {

using TextRows = std::vector<Strings>;

/// With Hive's default delimiter.
std::string TextFile(const TextRows& rows);
/// `columns` are as a struct's fields, each a bigint or a string.
std::string ParquetFile(const std::string& columns, const TextRows& rows);

}  // namespace hivemend
