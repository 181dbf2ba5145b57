#pragma once

#include "rules/table_case.h"

namespace hivemend {

using FieldTest = std::function<bool(const Field& column, std::string_view field)>;

/// The columns of which some sampled field of text passes the test.
Strings ColumnsWhere(const FileSample& sample, const FieldTest& passes);

}  // namespace hivemend
