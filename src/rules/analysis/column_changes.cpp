#include "rules/analysis/column_changes.h"

#include <algorithm>

#include "base/wording.h"
#include "rules/analysis/intent.h"

namespace hivemend {
namespace {

/// A new name in the place of a column that is gone is a rename, even with a type that is not wider, unless another
/// column that is gone had its very type.
Intent SourcesOf(const Fields& before, const Fields& after) {
  Intent intent = IntendedSources(after, before);
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (intent[i] || std::ranges::contains(intent, i)) continue;
    std::size_t source = i;
    for (std::size_t other = 0; other < before.size(); ++other) {
      if (SameType(before[other].type, after[i].type) && !std::ranges::contains(intent, other)) source = other;
    }
    intent[i] = source;
  }
  return intent;
}

void Follow(Strings& owners, const Fields& before, const ColumnChanges& changes) {
  for (std::string& owner : owners) {
    const std::optional<std::size_t> column = FindField(before, owner);
    if (column && !changes.successors[*column].empty()) {
      owner = changes.successors[*column];
    } else if (Contains(changes.successors, owner)) {
      owner += " (dropped)";  // Another column has been given its name.
    }
  }
}

bool StaysInPlace(const Strings& owners, const Fields& present) {
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const std::optional<std::size_t> column = FindField(present, owners[i]);
    if (column != (i < present.size() ? std::optional(i) : std::nullopt)) return false;
  }
  return true;
}

}  // namespace

ColumnChanges ColumnChanges::Between(const Fields& before, const Fields& after) {
  const Intent intent = SourcesOf(before, after);
  ColumnChanges changes{.successors = Strings(before.size()), .shifts = !IsInOrder(intent, before.size())};
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::optional<std::size_t> source = intent[i];
    if (!source) {
      changes.added.push_back(after[i].name);
      continue;
    }
    const Field& old = before[kept.emplace_back(*source)];
    changes.successors[*source] = after[i].name;
    if (!EqualsIgnoringCase(old.name, after[i].name)) changes.renamed.push_back(old.name + " to " + after[i].name);
    if (!SameType(old.type, after[i].type)) changes.retyped.push_back(after[i].name + " to " + ToString(after[i].type));
  }
  for (std::size_t i = 0, rank = 0; i < before.size(); ++i) {
    if (changes.successors[i].empty()) {
      changes.dropped.push_back(before[i].name);
      continue;
    }
    if (rank >= kept.size() || kept[rank] != i) changes.moved.push_back(changes.successors[i]);
    ++rank;
  }
  return changes;
}

std::string ColumnChanges::Words() const {
  Strings parts;
  for (const auto& [verb, names] : {std::pair{"moved", &moved},
                                    {"renamed", &renamed},
                                    {"retyped", &retyped},
                                    {"dropped", &dropped},
                                    {"added", &added}}) {
    if (!names->empty()) parts.push_back(fmt::format("{} {}", verb, Listed(*names)));
  }
  return Join(parts, "; ");
}

std::shared_ptr<const ColumnHistory> FollowEras(ColumnEras eras) {
  if (eras.size() < 2) return nullptr;
  std::erase_if(eras, [mark = eras.back().mark](const ColumnEra& era) { return era.mark != mark; });
  if (eras.size() < 2) return nullptr;
  std::vector<EraOutcome> outcomes;
  for (std::size_t next = 0; next < eras.size(); ++next) {
    if (next > 0) {
      const Fields& before = eras[next - 1].columns->fields;
      const ColumnChanges changes = ColumnChanges::Between(before, eras[next].columns->fields);
      // A column that is renamed as it moves looks like one dropped and another added.
      const bool is_unclear =
          changes.shifts && (!changes.renamed.empty() || (!changes.dropped.empty() && !changes.added.empty()));
      outcomes.back().next_moves = changes.shifts;
      for (EraOutcome& outcome : outcomes) {
        Follow(outcome.owners, before, changes);
        outcome.differs = outcome.differs || !changes.OnlyAppends();
        outcome.is_exact = outcome.is_exact && !is_unclear;
        outcome.is_same_table = outcome.is_same_table && !eras[next].is_made_again;
      }
    }
    outcomes.push_back({NamesOf(eras[next].columns->fields)});
  }
  for (EraOutcome& outcome : outcomes) outcome.is_moved = !StaysInPlace(outcome.owners, eras.back().columns->fields);
  return std::make_shared<ColumnHistory>(std::move(eras), std::move(outcomes));
}

std::string ChangeWords(const ColumnEras& eras, std::size_t era) {
  const ColumnEra& after = eras.at(era);
  return fmt::format("{}{}{}", after.is_made_again ? "dropped the table and created it again, which " : "",
                     ColumnChanges::Between(eras.at(era - 1).columns->fields, after.columns->fields).Words(),
                     after.changed_by.empty() ? "" : " (by " + after.changed_by + ")");
}

}  // namespace hivemend
