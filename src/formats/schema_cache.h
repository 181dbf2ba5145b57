#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "formats/file_tail.h"
#include "model/file_facts.h"

namespace hivemend {

/// A schema, with what a footer's fast path needs to know of each column that has statistics.
struct CachedSchema {
  struct Part {
    std::size_t column = 0;  ///< The top-level column that it belongs to.
    std::string path;
    Type type;
  };
  std::shared_ptr<const FileSchema> schema;
  std::vector<Part> parts;  ///< Parquet's leaves, or ORC's column ids.
};

/// The schemas of one table's files, by the hash of their bytes, so that each is parsed once. Safe between threads.
class SchemaCache {
 public:
  using Parser = std::function<Result<CachedSchema>()>;

  /// The result lives as long as the cache.
  Result<const CachedSchema*> Get(std::uint64_t hash, const Parser& parse);
  /// The one object for schemas that are equal, however their bytes differ.
  std::shared_ptr<const FileSchema> Intern(FileSchema schema);
  TailSizer& tails() { return tails_; }

 private:
  TailSizer tails_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, CachedSchema> by_bytes_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const FileSchema>> by_meaning_;
};

/// The schema of a file that holds `count` fields and no names.
FileSchema PositionalSchema(std::size_t count, Encoding encoding);

}  // namespace hivemend
