#pragma once

#include "base/json.h"
#include "base/result.h"
#include "types/type.h"

namespace hivemend {

/// An Avro schema with its named types resolved: what a decoder walks.
struct AvroSchema {
  enum class Wire : std::uint8_t {
    kNull,
    kBoolean,
    kInteger,
    kFloat,
    kDouble,
    kBytes,
    kFixed,
    kEnum,
    kArray,
    kMap,
    kRecord,
    kUnion
  };

  Wire wire = Wire::kNull;
  Type type;  ///< As Hive sees it: a union with null is just the other branch.
  std::vector<AvroSchema> children;
  Strings symbols;       ///< Of an enum.
  std::size_t size = 0;  ///< Of a fixed.
};

/// Parses the schema of a table or file, which must be a record.
Result<AvroSchema> ParseAvroSchema(std::string_view text);

}  // namespace hivemend
