#include "repair/run/switching_work.h"

#include <algorithm>

#include "base/entries_below.h"
#include "repair/move_safety.h"
#include "repair/run/copy_work.h"
#include "repair/run/metastore_runner.h"
#include "repair/run/switched_places.h"
#include "storage/listing.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// It outlives the making of the tasks, which share it.
class SwitchAttempt : public std::enable_shared_from_this<SwitchAttempt> {
 public:
  SwitchAttempt(RunContext& context, const PlannedTable& table)
      : context_(context), table_(table), rewrite_(table.ItsRewrite()) {}

  Status Shape(TableWork& work) {
    HM_ASSIGN(const State now, context_.catalog.ReadTable(table_.name));
    if (now.contains(state::kInCutover))
      return Invalid("another run is in the middle of its cut-over; resume or undo that one");
    HM_TRY(CheckRewrittenTable(context_, table_, now, work.entries.empty()));
    HM_TRY(FindFiles(work));
    // What is left of --copy-only goes once the rest has been moved aside.
    AssignCopies(context_, step_type::kRewriteFiles, {}, {}, work);
    std::swap(TaskOf(work, step_type::kRewriteFiles), TaskOf(work, step_type::kStageFiles));
    for (TableWork::Task& task : work.tasks) {
      if (MakesCopies(task.step->type)) continue;
      const bool returns = task.step->type == &step_type::kSwitchBack;
      task.precondition = [self = shared_from_this(), returns, is_read = false] mutable {
        if (!returns) return self->CheckBeforeSwitch();
        return std::exchange(is_read, true) ? Status() : self->ReadJournal();
      };
      if (returns)
        task.target_of = [self = shared_from_this()](const std::string& item, const State& state) {
          return self->Returned(item, state);
        };
      if (task.step->type == &step_type::kSwitchLocation)
        task.target_of = [self = shared_from_this(), planned = task.target_of](const std::string& item,
                                                                               const State& state) {
          return self->Switched(item, state, planned);
        };
      if (returns) break;
    }
    return {};
  }

 private:
  Status FindFiles(TableWork& work) {
    const SwitchedPlaces journalled(context_.resolver, table_, work.entries);
    HM_ASSIGN(const auto states, ReadPlaces(context_.catalog, table_.name));
    CopyWork::Input input{step_type::kStageFiles};
    std::set<std::string> settled;
    for (const auto& [name, place] : journalled.places) {
      const bool is_aside = states.contains(name) && journalled.PointsTo(states.at(name), place.side);
      if (!is_aside && !(place.switched && place.switched->done)) continue;
      settled.insert(name);
      for (const auto& [location, copy] : EntriesBelow(journalled.ledger.copies, place.home))
        input.kept.insert(location);
    }
    HM_ASSIGN(places_, SurveyRewrite(context_, table_));
    std::erase_if(places_, [&](const WatchedPlace& place) { return settled.contains(place.name); });
    input.places = places_;
    return CopyWork::Shape(context_, table_, std::move(input), work).transform([](const CopyWork&) {});
  }

  Status ReadJournal() {
    HM_ASSIGN(const JournalEntries entries, context_.journal.Entries(context_.run.id, table_.name));
    journalled_.emplace(context_.resolver, table_, entries);
    return {};
  }

  Status CheckBeforeSwitch() {
    if (!journalled_) {
      context_.files.RemoveEmptyDirectories(rewrite_.place);
      HM_TRY(CheckBeforeCutover(context_, table_, places_));
      HM_TRY(ReadJournal());
    }
    // A job that fills several partitions keeps its scratch directory in the table's own.
    HM_ASSIGN(const std::vector<Entry> entries, context_.resolver.Resolve(rewrite_.root).and_then(&Address::List));
    for (const Entry& entry : entries) {
      HM_ASSIGN(const Inventory scratch, IsStagingName(entry.name)
                                             ? InventoryAt(context_.resolver, JoinPath(rewrite_.root, entry.name))
                                             : Inventory());
      if (NewestIn(scratch) > Now() - kSecondsPerDay)
        return StopsCutover("a job seems to be writing " + JoinPath(rewrite_.root, entry.name));
    }
    return {};
  }

  Result<State> Switched(const std::string& name, const State& now, const TargetFinder& planned) const {
    if (now.empty()) return now;
    if (!journalled_) return planned(name, now);  // In a dry run.
    const SwitchedPlaces::Place& place = journalled_->places.at(name);
    HM_ASSIGN(const SwitchedPlaces::Difference home, journalled_->AtHome(place));
    HM_ASSIGN(const SwitchedPlaces::Difference side, journalled_->AtSide(place));
    if (!home.Words().empty()) return StopsCutover(home.Words() + " meanwhile");
    if (!side.written.empty())
      return Invalid("{} is no copy that this run made; move it away, or purge the run that left it", side.written);
    if (!side.gone.empty()) return StopsCutover(side.Words());
    if (side.files.empty()) return now;
    Inventory copies = side.files;
    for (InventoryItem& copy : copies) copy.suffix.replace(0, place.side.size(), place.home);
    return planned(name, now).transform(
        [&](State target) { return journalled_->ledger.Recounted(std::move(target), copies); });
  }

  Result<State> Returned(const std::string& name, const State& now) const {
    if (!journalled_) return now;
    const SwitchedPlaces::Place& place = journalled_->places.at(name);
    if (!place.switched || !journalled_->PointsTo(now, place.side)) return now;
    HM_ASSIGN(const SwitchedPlaces::Difference home, journalled_->AtHome(place));
    // With the old files only gone, the copies may be all that is left.
    if (home.written.empty()) return now;
    HM_ASSIGN(const SwitchedPlaces::Difference side, journalled_->AtSide(place));
    if (!side.Words().empty())
      return Invalid(
          "both of its directories have been written since the switch, and no engine reads {}; move what it needs into "
          "{}, and the rest away",
          home.written, place.side);
    context_.options.tell(fmt::format("{}: {} just as {} was switched, so it keeps its old files; plan again for it",
                                      table_.name, home.Words(), ItemWords(name)),
                          false);
    return MetastoreRunner(context_).UndoTargetState(*place.switched, now);
  }

  RunContext& context_;
  const PlannedTable& table_;
  const Rewrite& rewrite_;
  std::vector<WatchedPlace> places_;  ///< Those that were not switched when the attempt began.
  std::optional<SwitchedPlaces> journalled_;
};

/// Before copies are deleted.
Status CheckSideIsUnused(RunContext& context, const PlannedTable& table, const SwitchedPlaces& journalled) {
  const std::string side = table.ItsRewrite().Side();
  HM_ASSIGN(const auto states, ReadPlaces(context.catalog, table.name));
  for (const auto& [name, state] : states) {
    if (journalled.PointsTo(state, side)) return Invalid("{} points into {}", ItemWords(name), side);
  }
  HM_ASSIGN(const References* const references, context.references(true));
  const Reference* user = references->Within(context.resolver.Identity(side));
  return user == nullptr ? Status() : Invalid("{} reaches {}", user->words, side);
}

Status CheckMayGoBack(const SwitchedPlaces& journalled, const std::string& name, const State& now) {
  const SwitchedPlaces::Place& place = journalled.places.at(name);
  HM_ASSIGN(const SwitchedPlaces::Difference side, journalled.AtSide(place));
  const bool is_at_home = journalled.PointsTo(now, place.home);
  if (!side.written.empty() || (!is_at_home && !side.gone.empty()))
    return Invalid("an undo would hide a later change to {}: {} since the run", ItemWords(name), side.Words());
  HM_ASSIGN(const SwitchedPlaces::Difference home, journalled.AtHome(place));
  if (is_at_home ? home.gone.empty() || !home.written.empty() : home.gone.empty()) return {};
  return Invalid("{} cannot go back to its old files: {} has changed, or is gone", ItemWords(name), home.gone);
}

}  // namespace

Result<Cutover> ChooseCutover(RunContext& context, const PlannedTable& table, const TableWork& work) {
  const std::vector<const PlanStep*>& steps = context.steps.Of(table.name);
  if (!std::ranges::contains(steps, Cutover::kOnline, &PlanStep::cutover)) return Cutover::kOffline;
  const SwitchedPlaces journalled(context.resolver, table, work.entries);
  const std::string side = table.ItsRewrite().Side();
  HM_ASSIGN(const auto states, ReadPlaces(context.catalog, table.name));
  for (const auto& [name, state] : states) {
    const auto place = journalled.places.find(name);
    if (journalled.PointsTo(state, side) && (place == journalled.places.end() || !place->second.switched))
      return Invalid("{} points to the copies already, which this run did not do; plan again", ItemWords(name));
  }
  const auto has_begun = [&](Cutover cutover) {
    return std::ranges::any_of(steps, [&](const PlanStep* step) {
      return step->cutover == cutover && std::ranges::contains(work.entries, step->id, &JournalEntry::step);
    });
  };
  const bool may_pause = context.files.is_offline() || context.options.copies_only;
  if (has_begun(Cutover::kOnline))
    return context.options.copies_only ? Invalid("its switch has begun; go on without --copy-only")
                                       : Result<Cutover>(Cutover::kOnline);
  if (has_begun(Cutover::kOffline) && !may_pause && context.writer != nullptr)
    return Invalid("its cut-over was begun with --offline, and {}; give --offline again", kOldAndNewFiles);
  return may_pause || has_begun(Cutover::kOffline) ? Cutover::kOffline : Cutover::kOnline;
}

Status ShapeSwitch(RunContext& context, const PlannedTable& table, TableWork& work) {
  return std::make_shared<SwitchAttempt>(context, table)->Shape(work);
}

Status ShapeUndoOfSwitch(RunContext& context, const PlannedTable& table, const JournalEntries& applied,
                         TableWork& work) {
  const auto journalled = std::make_shared<SwitchedPlaces>(context.resolver, table, applied);
  HM_ASSIGN(auto states, ReadPlaces(context.catalog, table.name));
  bool has_switched = false;
  for (const auto& [name, place] : journalled->places) {
    if (!place.switched) continue;
    has_switched = true;
    if (states.contains(name)) HM_TRY(CheckMayGoBack(*journalled, name, states[name]));
  }
  const bool keeps_copies = has_switched && !context.files.is_offline();
  std::erase_if(work.tasks, [&](const TableWork::Task& task) {
    return task.step->type == &step_type::kSwitchBack || (keeps_copies && task.step->type == &step_type::kStageFiles);
  });
  if (keeps_copies)
    context.options.tell(fmt::format("{}: queries may still read the copies, so they stay until `purge`", table.name),
                         false);
  for (TableWork::Task& task : work.tasks) {
    if (task.step->type == &step_type::kStageFiles)
      task.precondition = [&context, &table, journalled, is_checked = false] mutable {
        return std::exchange(is_checked, true) ? Status() : CheckSideIsUnused(context, table, *journalled);
      };
    if (task.step->type == &step_type::kSwitchLocation)
      task.target_of = [journalled, undone = task.target_of](const std::string& name, const State& now) {
        return now.empty() ? now : CheckMayGoBack(*journalled, name, now).and_then([&] { return undone(name, now); });
      };
  }
  return {};
}

}  // namespace hivemend
