#include "formats/schema_cache.h"

#include "base/hash.h"

namespace hivemend {
namespace {

std::uint64_t HashOf(const Fields& fields, std::uint64_t hash) {
  for (const auto& [name, type, aliases, avro_default] : fields) {
    const std::string shape =
        fmt::format("{} {} {} {} {} {}", std::to_underlying(type.kind), type.precision, type.scale,
                    std::to_underlying(type.encoding), type.children.size(), type.is_wall_clock);
    hash = HashOf(type.children, Hash(name, Hash(type.spelling, Hash(shape, hash))));
  }
  return hash;
}

}  // namespace

Result<const CachedSchema*> SchemaCache::Get(std::uint64_t hash, const Parser& parse) {
  std::unique_lock lock(mutex_);
  if (const auto found = by_bytes_.find(hash); found != by_bytes_.end()) return &found->second;
  lock.unlock();
  HM_ASSIGN(CachedSchema parsed, parse());
  parsed.schema = Intern(*parsed.schema);
  lock.lock();
  return &by_bytes_.try_emplace(hash, std::move(parsed)).first->second;
}

std::shared_ptr<const FileSchema> SchemaCache::Intern(FileSchema schema) {
  const std::uint64_t hash = HashOf(schema.columns, schema.named ? 1 : 0);
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const FileSchema>& shared = by_meaning_[hash];
  if (!shared) shared = std::make_shared<FileSchema>(std::move(schema));
  return shared;
}

FileSchema PositionalSchema(std::size_t count, Encoding encoding) {
  FileSchema schema{.named = false};
  const Type type{.kind = encoding == Encoding::kText ? Kind::kString : Kind::kBinary, .encoding = encoding};
  for (std::size_t i = 0; i < count; ++i) schema.columns.push_back({fmt::format("field {}", i + 1), type});
  return schema;
}

}  // namespace hivemend
