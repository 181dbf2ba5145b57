#pragma once

#include "base/result.h"
#include "whatif/table_files.h"

namespace hivemend {

// What a snapshot keeps of a table's files: their schemas and counts, and no value. docs/metastore.md has the format.

std::string SaveFiles(const TableFiles& files);

Result<TableFiles> LoadFiles(std::string_view text);

}  // namespace hivemend
