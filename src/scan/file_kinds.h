#pragma once

#include <unordered_map>

#include "formats/schema_cache.h"
#include "formats/text/text.h"

namespace hivemend {

/// Numbers the facts of one table's files, apart from their rows. Millions of files are of a few kinds.
class FileKinds {
 public:
  std::uint32_t NumberOf(const FileFacts& facts);
  const std::vector<FileFacts>& all() const { return kinds_; }

 private:
  std::vector<FileFacts> kinds_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> by_hash_;
};

/// Makes the schemas of kinds that were stored the table's own objects.
void InternSchemas(std::vector<FileFacts>& kinds, SchemaCache& schemas);

/// Differs wherever the same file could be described otherwise.
std::uint64_t HashOf(const Expectation& expected);

}  // namespace hivemend
