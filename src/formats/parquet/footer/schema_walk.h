#pragma once

#include "formats/parquet/footer/schema_tree.h"

namespace hivemend {

/// The schema of a footer that has only the annotations which Hive's types need. Nothing for any other, on which the
/// library has the last word.
std::optional<ParquetNode> WalkParquetSchema(std::string_view footer);

}  // namespace hivemend
