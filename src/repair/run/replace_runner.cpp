#include "repair/run/replace_runner.h"

#include "repair/run/run_context.h"
#include "storage/listing.h"

namespace hivemend {
namespace {

/// The field `place` while neither file, or no file that can be told, is at home.
constexpr std::string_view kOnTheWay = "on the way";

State Going(State now, std::string_view place) {
  now = Patched(std::move(now), {state::kCopied, state::kTarget, state::kVersion}, {});
  now[state::kPlace] = place;
  return now;
}

}  // namespace

struct ReplaceRunner::Places {
  std::string location;
  std::string backup_location;
  bool has_copies = true;
  Address home;
  Address backup;
  Address copy;
  Inventory at_home;
  Inventory at_backup;
  Inventory at_copy;
  /// On an object store, a move that was cut short leaves the object at both of its ends.
  bool old_is_twice = false;
  bool new_is_twice = false;

  bool HasCopy() const { return has_copies && !IsHiddenName(BaseName(location)); }

  Status Look() {
    HM_ASSIGN(at_home, FileAccess::Look(home));
    HM_ASSIGN(at_backup, FileAccess::Look(backup));
    HM_ASSIGN(at_copy, HasCopy() ? FileAccess::Look(copy) : Inventory());
    const ObjectReader* objects = home.store->objects();
    if (objects == nullptr || at_home.empty() || at_backup.empty() || (HasCopy() && at_copy.empty())) return {};
    HM_ASSIGN(old_is_twice, objects->AreCopies(home.path, backup.path));
    HM_ASSIGN(new_is_twice, HasCopy() && !old_is_twice ? objects->AreCopies(home.path, copy.path) : false);
    return {};
  }

  State Seen() const {
    if (at_home.empty() && at_backup.empty()) return {};
    InventoryItem old = (at_backup.empty() ? at_home : at_backup)[0];
    State state{{state::kExists, "true"}, {state::kSource, SourceMark(old)}};
    if (home.store->objects() != nullptr) state[state::kVersion] = std::exchange(old.version, "");
    state[state::kListing] = MarkOf({old});
    const Inventory& fresh = at_backup.empty() || !at_copy.empty() ? at_copy : at_home;
    if (HasCopy() && !fresh.empty()) state[state::kReplacement] = FileMark(fresh[0]);
    const bool has_arrived = HasCopy() ? at_copy.empty() : at_home.empty();
    state[state::kPlace] = at_backup.empty() ? location : has_arrived ? backup_location : std::string(kOnTheWay);
    if (state[state::kPlace] == kOnTheWay)
      state[at_home.empty() || old_is_twice || new_is_twice ? state::kCopied : state::kTarget] = "true";
    return state;
  }

  Status Forward(StoreWriter& writer) const {
    if (at_backup.empty() || old_is_twice) HM_TRY(writer.Move(home.path, backup.path));
    return at_copy.empty() ? Status() : writer.Move(copy.path, home.path);
  }

  Status Back(StoreWriter& writer) const {
    if (at_backup.empty()) return {};
    if (HasCopy() && !at_home.empty() && !old_is_twice) HM_TRY(writer.Move(home.path, copy.path));
    return writer.Move(backup.path, home.path);
  }
};

ReplaceRunner::ReplaceRunner(RunContext& context, Copies copies)
    : access_(context.files),
      plan_(context.plan),
      copies_(RewriteRunner::Of(context)),
      has_copies_(copies == Copies::kTakeTheirPlace) {}

std::string ReplaceRunner::BackupOf(const PlanStep& step, const std::string& item) const {
  // A write in doubt may be of another plan, and names its place itself.
  for (const State* state : {&step.changes.at(0).before, &step.changes.at(0).after}) {
    if (IsInQuarantine(Lookup(*state, state::kPlace))) return state->at(state::kPlace);
  }
  const Rewrite* rewrite = plan_.RewriteOf(step.table);
  return rewrite == nullptr ? "" : rewrite->BackupOf(item);
}

bool ReplaceRunner::IsRemote(const PlanStep& step) const {
  const Result<Address> address = access_.Reach(BackupOf(step, "/"));
  return !address || address->store->IsRemote();
}

Result<ReplaceRunner::Places> ReplaceRunner::PlacesOf(const PlanStep& step, const std::string& item) const {
  Places places{item, BackupOf(step, item), has_copies_};
  HM_ASSIGN(places.home, access_.Reach(item));
  HM_ASSIGN(places.backup, access_.Reach(places.backup_location));
  HM_ASSIGN(places.copy, access_.Reach(CopyBeside(places.backup_location)));
  HM_TRY(places.Look());
  return places;
}

Result<std::vector<State>> ReplaceRunner::Observe(const PlanStep& step, const Strings& items, Purpose /*purpose*/) {
  std::vector<State> states(items.size());
  HM_TRY(access_.ForEach(IsRemote(step), items.size(), [&](std::size_t i) {
    return PlacesOf(step, items[i]).transform([&](const Places& places) { states[i] = places.Seen(); });
  }));
  return states;
}

Result<State> ReplaceRunner::TargetState(const Change& change, const State& now) const {
  if (now.empty()) return change.before.empty() ? Result<State>(now) : Invalid("it is gone");
  if (Lookup(now, state::kPlace) != change.items.at(0))
    return Invalid("{} already exists", Lookup(change.after, state::kPlace));
  for (const auto& [field, verified] : change.before) {
    if (Lookup(now, field) != verified)
      return Invalid("{} has been written since it was verified; the same command copies it again",
                     field == state::kSource ? "it" : "its copy");
  }
  return Going(now, Lookup(change.after, state::kPlace));
}

Result<State> ReplaceRunner::UndoTargetState(const JournalEntry& entry, const State& now) const {
  const std::string& home = entry.items.at(0);
  const std::string_view place = Lookup(now, state::kPlace);
  if (!entry.done && (now.empty() || place == home)) return now;
  if (place == home && Lookup(now, state::kListing) == Lookup(entry.from, state::kListing)) return now;
  if (now.empty() || place == home)
    return Invalid("the old file was moved to {}, and is gone from there", Lookup(entry.to, state::kPlace));
  if (now.contains(state::kTarget)) return Invalid("another file is there now; move it away");
  // An undo that was cut short has moved the new file itself.
  if (entry.done && place != kOnTheWay && Lookup(now, state::kReplacement) != Lookup(entry.to, state::kReplacement))
    return Invalid("it has been {} since the run, and the old file would bring back rows that were deleted on purpose",
                   now.contains(state::kReplacement) ? "written again" : "removed");
  return Going(now, home);
}

Status ReplaceRunner::Write(const PlanStep& step, std::span<const Transition> transitions) {
  Copier& copier = copies_.CopierOf(step.table);
  return access_.ForEach(IsRemote(step), transitions.size(), [&](std::size_t i) -> Status {
    const Transition& change = transitions[i];
    HM_ASSIGN(const Places places, PlacesOf(step, change.item));
    HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, access_.WriterFor(places.home));
    if (Lookup(change.to, state::kPlace) == change.item) return places.Back(*writer);
    if (places.HasCopy() && places.at_copy.empty() && places.at_backup.empty())
      return Invalid("the copy of {} is gone; the same command makes it again", change.item);
    if (places.at_backup.empty()) HM_TRY(places.home.CheckClosed(places.at_home));
    if (const Status made = copier.MakeWay(change.item, places.backup_location); !made)
      return Invalid("{}", made.error().message);
    return places.Forward(*writer);
  });
}

}  // namespace hivemend
