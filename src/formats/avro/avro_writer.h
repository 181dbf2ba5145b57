#pragma once

#include <string>

#include "base/json.h"
#include "base/result.h"
#include "model/table.h"

namespace hivemend {

/// Values in Avro's encoding. The caller follows the schema.
class AvroBytes {
 public:
  /// Also an int, the branch of a union, and the count of an array's items.
  AvroBytes& Long(std::int64_t number);
  AvroBytes& Text(std::string_view bytes) { return Long(std::ssize(bytes)).Raw(bytes); }
  AvroBytes& Raw(std::string_view bytes);

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// A whole file, with so many records in one deflated block.
Result<std::string> AvroFile(const Json& schema, Parameters metadata, std::size_t count, std::string_view records);

}  // namespace hivemend
