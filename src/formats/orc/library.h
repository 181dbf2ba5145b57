#pragma once

// The ORC library's types stop at the files that include this one.

#include <functional>
#include <orc/Reader.hh>

#include "formats/schema_cache.h"
#include "storage/store.h"
#include "types/value.h"

namespace hivemend {

/// Opens the file with the library and runs `use`, turning what the library throws into a failure.
Status WithOrcReader(const InputFile& file, const std::function<Status(orc::Reader&)>& use);
/// The schema in Hive's types, with a part for each column id.
CachedSchema ConvertOrcSchema(const orc::Type& root);
Value OrcCell(const orc::ColumnVectorBatch& batch, const Type& type, std::uint64_t row);
/// The lowest and highest of integers or decimals; else NULLs.
std::pair<Value, Value> OrcNumberBounds(const orc::ColumnStatistics& statistics);

Decimal ToDecimal(const orc::Int128& unscaled, int scale);

inline bool IsNullAt(const orc::ColumnVectorBatch& batch, std::uint64_t row) {
  return batch.hasNulls && batch.notNull[row] == 0;
}

}  // namespace hivemend
