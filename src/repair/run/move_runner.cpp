#include "repair/run/move_runner.h"

#include "model/tally.h"
#include "storage/objects/object_tree.h"

namespace hivemend {
namespace {

/// The field `place` when something is at both ends.
constexpr std::string_view kBothPlaces = "both";

std::string TargetOf(const Change& change) {
  // A change that comes from the journal may be an undo's.
  for (const std::string_view place : {Lookup(change.after, state::kPlace), Lookup(change.before, state::kPlace)}) {
    if (place != change.items.at(0) && place != kBothPlaces) return std::string(place);
  }
  return std::string(Lookup(change.before, state::kTarget));
}

bool IsEmptyDirectory(const Inventory& inventory) { return inventory.size() == 1 && inventory[0].IsDirectory(); }

State StateAt(const std::string& place, Inventory found, bool is_object) {
  State state{{state::kExists, "true"}, {state::kPlace, place}};
  if (is_object) state[state::kVersion] = std::exchange(found.at(0).version, "");
  state[state::kListing] = MarkOf(found);
  return state;
}

std::string ListingChange(std::string_view was, std::string_view is) {
  const std::string before = Tally::In(was).Words();
  const std::string after = Tally::In(is).Words();
  return before == after ? "a file in it has been renamed or rewritten"
                         : fmt::format("it had {}, and has {}", before, after);
}

Status CheckUnchanged(const State& expected, const State& now) {
  const bool same_version =
      !expected.contains(state::kVersion) || Lookup(expected, state::kVersion) == Lookup(now, state::kVersion);
  if (same_version && Lookup(expected, state::kListing) == Lookup(now, state::kListing)) return {};
  return Invalid("{}", ListingChange(Lookup(expected, state::kListing), Lookup(now, state::kListing)));
}

State Arrived(const State& now, std::string_view place) {
  return {{state::kExists, "true"},
          {state::kPlace, std::string(place)},
          {state::kListing, std::string(Lookup(now, state::kListing))}};
}

}  // namespace

struct MoveRunner::Way {
  std::string source;
  std::string target;
  Address home;
  Address away;

  // A metastore server makes a table's directory when it is missing, so an empty one is in nobody's way.
  Result<State> Look() const {
    const ObjectReader* objects = home.store->objects();
    HM_ASSIGN(Inventory at_home, FileAccess::Look(home));
    HM_ASSIGN(Inventory at_target, FileAccess::Look(away));
    if (at_home.empty() && at_target.empty()) return State();
    if (at_target.empty() || (IsEmptyDirectory(at_target) && !at_home.empty()))
      return StateAt(source, std::move(at_home), objects != nullptr);
    if (at_home.empty() || IsEmptyDirectory(at_home)) return StateAt(target, std::move(at_target), objects != nullptr);
    State both = StateAt(std::string(kBothPlaces), std::move(at_home), objects != nullptr);
    both[state::kTarget] = target;
    HM_ASSIGN(const bool copied, objects != nullptr ? objects->AreCopies(home.path, away.path) : false);
    if (copied) both[state::kCopied] = "true";
    return both;
  }
};

bool MoveRunner::IsRemote(const PlanStep& step) const {
  const Result<Address> address = access_.Reach(step.changes.at(0).items.at(0));
  return !address || address->store->IsRemote();
}

Result<std::vector<MoveRunner::Way>> MoveRunner::WaysOf(const PlanStep& step, const Strings& items) const {
  std::map<std::string_view, const Change*> trees;
  for (const Change& change : step.changes) trees.emplace(change.items.at(0), &change);
  std::vector<Way> ways;
  for (const std::string& item : items) {
    std::string_view tree = item;
    if (!trees.contains(tree) && tree.ends_with(kFolderSuffix)) tree.remove_suffix(kFolderSuffix.size());
    while (!trees.contains(tree) && !tree.empty()) tree = ParentPath(tree);
    if (tree.empty()) return Invalid("the plan has no move of {}", item);
    Way& way = ways.emplace_back(item, TargetOf(*trees.at(tree)) + item.substr(tree.size()));
    HM_ASSIGN(way.home, access_.Reach(way.source));
    HM_ASSIGN(way.away, access_.Reach(way.target));
    if (way.home.store != way.away.store)
      return Invalid("{} and {} are not on the same file system", way.source, way.target);
  }
  return ways;
}

// The objects that are still there and those that the journal has must together be the tree that was planned for.
Result<std::vector<Change>> MoveRunner::Itemise(const PlanStep& step, const JournalEntries& entries,
                                                std::set<std::string>& taken) const {
  Strings sources;
  for (const Change& change : step.changes) sources.push_back(change.items.at(0));
  HM_ASSIGN(const std::vector<Way> ways, WaysOf(step, sources));
  if (ways.at(0).home.store->objects() == nullptr) return step.changes;
  std::map<std::string, InventoryItem, std::less<>> objects;
  std::vector<Inventory> found(ways.size());
  HM_TRY(access_.ForEach(true, ways.size(), [&](std::size_t i) {
    return ways[i].home.TakeInventory().transform([&](Inventory inventory) { found[i] = std::move(inventory); });
  }));
  for (std::size_t i = 0; i < ways.size(); ++i) {
    for (const InventoryItem& item : found[i]) {
      if (!taken.contains(sources[i] + item.suffix)) objects[sources[i] + item.suffix] = item;
    }
  }
  for (const JournalEntry& entry : entries) {
    if (entry.step == step.id)
      objects[entry.items.at(0)] = {.size = Tally::In(Lookup(entry.from, state::kListing)).bytes,
                                    .version = std::string(Lookup(entry.from, state::kVersion))};
  }
  std::vector<Change> changes;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const Inventory tree = PartOf(objects, sources[i], true);
    if (const std::string_view planned = Lookup(step.changes[i].before, state::kListing); MarkOf(tree) != planned)
      return Invalid("{} has changed since the plan was made: {}", sources[i], ListingChange(planned, MarkOf(tree)));
    for (const InventoryItem& item : tree) {
      const std::string source = *taken.insert(sources[i] + item.suffix).first;
      changes.push_back({{source},
                         StateAt(source, {{"", item.size, 0, item.version}}, true),
                         {{state::kPlace, ways[i].target + item.suffix}}});
    }
  }
  return changes;
}

Result<std::vector<State>> MoveRunner::Observe(const PlanStep& step, const Strings& items, Purpose purpose) {
  purpose_ = purpose;
  HM_ASSIGN(const std::vector<Way> ways, WaysOf(step, items));
  std::vector<State> states(items.size());
  HM_TRY(access_.ForEach(IsRemote(step), ways.size(), [&](std::size_t i) {
    return ways[i].Look().transform([&](State state) { states[i] = std::move(state); });
  }));
  return states;
}

Result<State> MoveRunner::TargetState(const Change& change, const State& now) const {
  const std::string_view target = Lookup(change.after, state::kPlace);
  const std::string_view place = Lookup(now, state::kPlace);
  if (place == kBothPlaces) return Invalid("{} already exists", target);
  if (now.empty() || (place == target && !CheckUnchanged(change.before, now))) return Invalid("it is gone");
  if (place == target) return now;
  const bool awaits_earlier_steps =
      purpose_ == Purpose::kToLook && FieldOf(change.before, state::kFirstListing) == Lookup(now, state::kListing);
  const Status same = awaits_earlier_steps ? Status() : CheckUnchanged(change.before, now);
  if (!same) return Within("it has changed since the plan was made", same.error());
  return Arrived(now, target);
}

Result<State> MoveRunner::UndoTargetState(const JournalEntry& entry, const State& now) const {
  const std::string_view home = Lookup(entry.from, state::kPlace);
  const std::string_view target = Lookup(entry.to, state::kPlace);
  const std::string_view place = Lookup(now, state::kPlace);
  if (place == kBothPlaces && !now.contains(state::kCopied))
    return Invalid("another file or directory is there now; move it away, so that {} can be moved back", target);
  if (place == home && (!entry.done || Lookup(entry.from, state::kListing) == Lookup(now, state::kListing))) return now;
  if (now.empty() || place == home) return Invalid("it was moved to {}, and is gone from there", target);
  // Nothing reads a quarantine, so whatever has got into one is better off at home.
  if (entry.done && place == target && !IsInQuarantine(target)) {
    if (const Status same = CheckUnchanged(entry.to, now); !same)
      return Within(fmt::format("it is now {}", target), same.error());
  }
  return Arrived(now, home);
}

Status MoveRunner::Move(const Way& way, const Transition& change) const {
  const bool goes_home = Lookup(change.to, state::kPlace) == way.source;
  const Address& from = goes_home ? way.away : way.home;
  const Address& to = goes_home ? way.home : way.away;
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(from));
  if (from.store->objects() != nullptr) return writer->Move(from.path, to.path);
  if (!goes_home && from.store->IsRemote())
    HM_TRY(FileAccess::Look(from).and_then([&](const Inventory& files) { return from.CheckClosed(files); }));
  HM_TRY(access_.MakeWayTo(to));
  HM_ASSIGN(const Inventory in_the_way, FileAccess::Look(to));
  if (IsEmptyDirectory(in_the_way)) HM_TRY(writer->Remove(to.path + "/"));
  HM_TRY(writer->Move(from.path, to.path));
  if (goes_home || !IsInQuarantine(way.target)) return {};
  HM_ASSIGN(const Inventory arrived, FileAccess::Look(to));
  if (MarkOf(arrived) == Lookup(change.from, state::kListing)) return {};
  HM_TRY(writer->Move(to.path, from.path));
  return Invalid("{} was written to just as it was moved, so it has been put back", way.source);
}

Status MoveRunner::Write(const PlanStep& step, std::span<const Transition> transitions) {
  Strings items;
  for (const Transition& change : transitions) items.push_back(change.item);
  HM_ASSIGN(const std::vector<Way> ways, WaysOf(step, items));
  return access_.ForEach(IsRemote(step), ways.size(), [&](std::size_t i) {
    const Transition& change = transitions[i];
    return Lookup(change.from, state::kPlace) == Lookup(change.to, state::kPlace) ? Status() : Move(ways[i], change);
  });
}

void MoveRunner::TidyAfterUndo(const PlanStep& step) {
  Strings targets;
  for (const Change& change : step.changes) targets.push_back(TargetOf(change));
  access_.Prune(targets);
}

}  // namespace hivemend
