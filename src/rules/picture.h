#pragma once

#include "base/json.h"
#include "rules/table_case.h"

namespace hivemend {

/// For the HTML report: a few of the `layouts` that Explain gives, the harmed ones first, and a `strip` of the
/// partitions in runs of one layout.
Json PictureOf(const TableCase& subject, std::size_t rows);

}  // namespace hivemend
