#pragma once

#include <optional>

#include "formats/schema_cache.h"

namespace hivemend {

struct ParquetNode {
  std::string name;
  bool is_repeated = false;
  bool is_list = false;
  bool is_map = false;
  std::optional<Type> leaf;  ///< Nothing for a group.
  std::vector<ParquetNode> children;
};

/// The schema in Hive's types, by the format's rules for the older layouts of lists and maps.
Result<CachedSchema> ParquetSchemaOf(const ParquetNode& root);
/// Whether a list's repeated node only wraps the element. In the older layouts it is the element.
bool WrapsElement(const std::string& list_name, const ParquetNode& repeated);
Type ParquetIntegerType(int bits, bool is_signed);

}  // namespace hivemend
