#include "scan/shard.h"

#include "base/hash.h"
#include "base/text.h"

namespace hivemend {

Result<Shard> Shard::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '/');
  const std::int64_t number = ParseInteger(parts.at(0)).value_or(0);
  const std::int64_t count = parts.size() == 2 ? ParseInteger(parts[1]).value_or(0) : 0;
  if (number < 1 || number > count || std::cmp_greater(count, kMost))
    return Invalid("--shard {}: expected I/N, with I from 1 to N, and N at most {}", text, kMost);
  return Shard{static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

bool Shard::Owns(std::string_view name) const { return Hash(name) % count + 1 == number; }

}  // namespace hivemend
