#include "scan/file_kinds.h"

#include "base/hash.h"

namespace hivemend {

std::uint32_t FileKinds::NumberOf(const FileFacts& facts) {
  FileCounts counts = facts.counts;
  counts.rows = 0;
  const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(facts.traits.schema.get()) +
                             std::hash<std::vector<bool>>()(facts.all_null) + Hash(facts.field_shapes) +
                             (counts.decimals_counted << 32) + (counts.decimals_lost << 16) +
                             (counts.lines_ragged << 8) + counts.lines_sampled;
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    const FileFacts& kind = kinds_[at->second];
    if (kind.traits == facts.traits && kind.counts == counts && kind.all_null == facts.all_null &&
        kind.problem == facts.problem && kind.field_shapes == facts.field_shapes)
      return at->second;
  }
  kinds_.emplace_back(facts).counts = counts;
  return by_hash_.emplace(hash, kinds_.size() - 1)->second;
}

void InternSchemas(std::vector<FileFacts>& kinds, SchemaCache& schemas) {
  std::unordered_map<std::shared_ptr<const FileSchema>, std::shared_ptr<const FileSchema>> own;
  for (FileFacts& kind : kinds) {
    if (!kind.traits.schema) continue;
    std::shared_ptr<const FileSchema>& interned = own[kind.traits.schema];
    if (!interned) interned = schemas.Intern(*kind.traits.schema);
    kind.traits.schema = interned;
  }
}

std::uint64_t HashOf(const Expectation& expected) {
  const auto& [container, serde, text] = expected.format;
  const std::uint64_t hash = std::uint64_t{std::to_underlying(container)} << 8 | std::to_underlying(serde);
  if (expected.format.HasSchema()) return hash;
  const auto& [delimiter, nested, escape, quote, null_text, takes_rest, header, footer, charset, spelt_delimiter,
               timestamp_formats, pattern, forgives, hides_indexes] = text;
  const std::uint64_t of_serde = Hash(fmt::format("{:?} {:?} {:?} {} {}", spelt_delimiter, Join(timestamp_formats, ","),
                                                  pattern, forgives, hides_indexes),
                                      hash);
  return Hash(fmt::format("{:?} {:?} {:?} {:?} {:?} {} {} {} {:?} {} {}", delimiter, nested, escape.value_or('\0'),
                          quote, null_text, takes_rest, header, footer, charset, expected.lines,
                          expected.columns == nullptr ? "" : ToString(*expected.columns)),
              of_serde);
}

}  // namespace hivemend
