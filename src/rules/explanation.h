#pragma once

#include "base/json.h"
#include "rules/table_case.h"

namespace hivemend {

/// What `explain` shows of a table: every column list that the metastore holds for it and, for each layout of files,
/// how each engine binds it and what it makes of the first rows.
Json Explain(const TableCase& subject, std::size_t rows);

/// One of its `layouts`.
Json ExplainLayout(const TableCase& subject, const FileSample& file_sample, std::size_t row_limit);

}  // namespace hivemend
