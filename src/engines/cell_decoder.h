#pragma once

#include <string>

#include "base/result.h"
#include "engines/reader_memory.h"
#include "engines/text_dialect.h"
#include "types/value.h"

namespace hivemend {

struct CellContext {
  const TextDialect& dialect;
  ReaderMemory* memory = nullptr;  ///< Without it, what depends on earlier rows is unknown.
  const std::string& column;
  bool is_converted = false;  ///< To the table's type, afterwards.
};

/// What an engine makes of a binary RCFile's cell, which may have been written as any other type.
Result<Value> DecodeCell(const Value& cell, const Type& type, const CellContext& context);

}  // namespace hivemend
