#include "rules/analysis/intent.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace hivemend {
namespace {

bool CouldBeRenamed(const Type& stored, const Type& declared) {
  return stored.kind == declared.kind || stored.kind == Kind::kVoid || Widens(stored, declared) ||
         stored.encoding == Encoding::kText ||
         (declared.IsText() && (stored.IsText() || stored.kind == Kind::kBinary)) ||
         (stored.kind == Kind::kInt && declared.IsInteger() &&
          declared.kind < Kind::kInt);  // Hive stores those as int.
}

Intent MatchedByName(const Fields& declared, const Fields& stored) {
  // Only names that are all different could match nothing but themselves.
  if (std::ranges::equal(declared, stored, {}, &Field::name, &Field::name) && !MayHaveTwins(stored))
    return {std::from_range, std::views::iota(0UZ, stored.size())};
  std::multimap<std::string, std::size_t> by_name;
  for (std::size_t i = 0; i < stored.size(); ++i) by_name.emplace(Lower(stored[i].name), i);
  Intent intent(declared.size());
  for (std::size_t i = 0; i < declared.size(); ++i) {
    std::optional<std::size_t>& source = intent[i];
    for (auto [at, end] = by_name.equal_range(Lower(declared[i].name)); at != end; ++at) {
      if (!source || stored[at->second].name == declared[i].name) source = at->second;
    }
    for (const std::string& alias : declared[i].aliases)
      source = source.or_else([&] { return FindField(stored, alias); });
  }
  return intent;
}

}  // namespace

Intent IntendedSources(const Fields& declared, const Fields& stored) {
  Intent intent = MatchedByName(declared, stored);
  std::vector<bool> claimed(stored.size());
  for (const std::optional<std::size_t>& source : intent) {
    if (source) claimed[*source] = true;
  }
  // Its place is straight after its left neighbour's source, which still holds when earlier columns were dropped.
  std::size_t next = 0;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    std::optional<std::size_t>& source = intent[i];
    for (const std::size_t place : {next, i}) {
      if (source || place >= stored.size() || claimed[place] || !CouldBeRenamed(stored[place].type, declared[i].type))
        continue;
      source = place;
      claimed[place] = true;
    }
    next = source.value_or(next) + 1;
  }
  return intent;
}

Intent KnownSources(const Fields& declared, const KnownColumns& known) {
  Fields stored = known.truth;
  std::set<std::string> names;
  for (const Field& column : declared) names.insert(Lower(column.name));
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (names.contains(Lower(known.owners[i])) && !EqualsIgnoringCase(known.owners[i], stored[i].name))
      stored[i].name = known.owners[i];
  }
  return MatchedByName(declared, stored);
}

bool IsInOrder(const Intent& intent, std::size_t stored_count) {
  for (std::size_t i = 0; i < intent.size(); ++i) {
    if (intent[i] != (i < stored_count ? std::optional(i) : std::nullopt)) return false;
  }
  return true;
}

}  // namespace hivemend
