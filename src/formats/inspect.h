#pragma once

#include <string_view>

#include "base/json.h"
#include "storage/store.h"

namespace hivemend {

/// All that `inspect` shows of a file: its schema, statistics and structure, and its first `rows` rows.
Result<Json> InspectFile(const InputFile& file, std::string_view name, std::size_t rows);

}  // namespace hivemend
