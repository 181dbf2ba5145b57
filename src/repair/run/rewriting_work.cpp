#include "repair/run/rewriting_work.h"

#include <algorithm>
#include <ranges>

#include "base/wording.h"
#include "model/shown_parameters.h"
#include "repair/move_safety.h"
#include "repair/run/copy_work.h"
#include "repair/run/metastore_runner.h"
#include "repair/run/switching_work.h"

namespace hivemend {
namespace {

using Task = TableWork::Task;

bool Opens(const PlanStep& step) { return step.changes.at(0).after.contains(state::kInCutover); }
bool Closes(const PlanStep& step) { return Contains(step.changes.at(0).unset, state::kInCutover); }

/// It outlives the making of the tasks, which share it.
class RewriteAttempt : public std::enable_shared_from_this<RewriteAttempt> {
 public:
  RewriteAttempt(RunContext& context, const PlannedTable& table)
      : context_(context), table_(table), rewrite_(table.ItsRewrite()), metastore_(context) {}

  Status Shape(TableWork& work) {
    HM_TRY(CheckTable(work));
    HM_ASSIGN(places_, SurveyRewrite(context_, table_));
    for (const WatchedPlace& place : places_) by_name_[place.name] = &place;
    if (is_closed_) TaskOf(work, step_type::kRewriteFiles).items.clear();
    if (!is_closed_) HM_TRY(FindFiles(work));
    bool has_replaced = false;
    for (Task& task : work.tasks) {
      const PlanStep& step = *task.step;
      if (step.type != &step_type::kRewriteFiles && !has_replaced && !is_closed_)
        task.precondition = [self = shared_from_this()] { return self->CheckOnce(); };
      if (ReplacesFiles(step.type)) HM_TRY(ShapeReplacements(task));
      has_replaced = has_replaced || step.type == &step_type::kReplaceFiles;
      if (step.type == &step_type::kAlterPartitions && has_replaced) ShapeCascade(task);
      if (Closes(step) && !is_closed_)
        task.precondition = [self = shared_from_this()] { return self->CheckAllIsSeen(); };
      if (step.type == &step_type::kWriteStatistics) ShapeStatistics(task);
      if (step.type == &step_type::kAddPartitions && !step.subject.empty()) ShapeBackup(task);
    }
    return {};
  }

 private:
  /// Files without names that were permuted twice could not be told from others.
  Status CheckTable(const TableWork& work) {
    HM_ASSIGN(const State now, context_.catalog.ReadTable(table_.name));
    bool has_opened = false;
    for (const Task& task : work.tasks) {
      const auto entry = std::ranges::find(work.entries, task.step->id, &JournalEntry::step);
      if (entry == work.entries.end()) continue;
      has_opened = has_opened || Opens(*task.step);
      is_closed_ = is_closed_ || (Closes(*task.step) && (entry->done || !now.contains(state::kInCutover)));
    }
    if (now.contains(state::kInCutover) && !has_opened)
      return Invalid("another run is in the middle of its cut-over; resume or undo that one");
    if (!is_closed_ && rewrite_.ChangesColumns() &&
        SameValue(state::kColumns, FieldOf(now, state::kColumns), rewrite_.new_columns))
      return Invalid("it has the new columns already, which this run did not give it; plan again");
    return is_closed_ ? Status() : CheckRewrittenTable(context_, table_, now, work.entries.empty());
  }

  Status CheckLater(const WatchedPlace& place) const {
    const auto columns = FieldOf(*place.storage, state::kColumns);
    if (SameValue(state::kColumns, columns, rewrite_.old_columns) ||
        SameValue(state::kColumns, columns, rewrite_.new_columns))
      return {};
    return Invalid("partition {} was added after the plan was made, with columns that differ from the table's",
                   place.name);
  }

  /// The files that a cut-short write has begun to move, and that must go on.
  Status FindMoving(const PlanStep& step, JournalEntries& entries) {
    Strings begun;
    std::vector<std::string_view> listings;
    for (const JournalEntry& entry : entries) {
      if (entry.step != step.id || entry.done) continue;
      begun.append_range(entry.items);
      listings.resize(begun.size(), Lookup(entry.from, state::kListing));
    }
    HM_ASSIGN(StepRunner* const runner, context_.RunnerFor(*step.type));
    HM_ASSIGN(const std::vector<State> states, runner->Observe(step, begun, StepRunner::Purpose::kToLook));
    for (std::size_t i = 0; i < begun.size(); ++i) {
      if (states[i].empty() || Lookup(states[i], state::kPlace) == begun[i]) continue;
      if (Lookup(states[i], state::kListing) != listings[i])
        return Invalid("{} was written just as it was moved, so no copy has its rows; undo this run, and plan again",
                       begun[i]);
      moving_[begun[i]] = step.type;
    }
    std::erase_if(entries, [&](const JournalEntry& entry) {
      return entry.step == step.id && !entry.done && !moving_.contains(entry.items.at(0));
    });
    return {};
  }

  Status FindFiles(TableWork& work) {
    for (const Task& task : work.tasks) {
      if (ReplacesFiles(task.step->type)) HM_TRY(FindMoving(*task.step, work.entries));
    }
    const RewriteLedger ledger = RewriteLedger::Of(work.entries);
    CopyWork::Input input{step_type::kRewriteFiles, places_};
    input.gone_ahead.insert_range(moving_ | std::views::keys);
    input.gone_ahead.insert_range(ledger.replaced | std::views::keys);
    for (WatchedPlace& place : input.places) {
      if (place.is_later) HM_TRY(CheckLater(place));
      std::erase_if(place.files,
                    [&](const InventoryItem& file) { return moving_.contains(file.suffix) || ledger.IsOurs(file); });
      for (const InventoryItem& file : place.files) {
        if (ledger.replaced.contains(file.suffix))
          return Invalid("{} was written again during the cut-over; rename that file, and the same command includes it",
                         file.suffix);
      }
    }
    HM_ASSIGN(copies_, CopyWork::Shape(context_, table_, input, work));
    waiting_ = copies_.replaced;
    waiting_.insert_range(copies_.merged);
    std::erase_if(waiting_, [&](const std::string& location) { return input.gone_ahead.contains(location); });
    return {};
  }

  Status ReadLedger() {
    HM_ASSIGN(ledger_, RewriteLedger::Read(context_, table_));
    return {};
  }

  Status CheckAllIsSeen() {
    HM_TRY(ReadLedger());
    HM_ASSIGN(const std::vector<WatchedPlace> now, SurveyRewrite(context_, table_));
    std::size_t waiting = 0;
    for (const WatchedPlace& place : now) {
      if (!by_name_.contains(place.name)) return StopsCutover(fmt::format("partition {} is new", place.name));
      if (!place.scratch.empty()) return StopsCutover("a job seems to be writing " + place.scratch);
      for (const InventoryItem& file : place.files) {
        const bool waits = waiting_.contains(file.suffix) && !ledger_.replaced.contains(file.suffix);
        waiting += waits ? 1 : 0;
        if (waits ? !ledger_.IsCopied(file)
                  : !rewrite_.only_merges && !ledger_.IsOurs(file) && !moving_.contains(file.suffix))
          return StopsCutover(file.suffix + " has been written meanwhile");
      }
    }
    const auto left =
        std::ranges::count_if(waiting_, [&](const auto& each) { return !ledger_.replaced.contains(each); });
    return now.size() == places_.size() && std::cmp_equal(waiting, left)
               ? Status()
               : StopsCutover("a file or partition has gone meanwhile");
  }

  Status CheckOnce() {
    if (std::exchange(is_checked_, true)) return {};
    return CheckBeforeCutover(context_, table_, places_).and_then([&] { return CheckAllIsSeen(); });
  }

  Status ShapeReplacements(Task& task) {
    const bool retires = task.step->type == &step_type::kRetireFiles;
    std::set<std::string> items = retires ? copies_.merged : copies_.replaced;
    for (const auto& [location, type] : moving_) {
      if (type == task.step->type) items.insert(location);
    }
    for (const WatchedPlace& place : is_closed_ || retires ? std::span<WatchedPlace>() : std::span(places_))
      items.insert_range(place.by_products);
    task.items.assign_range(items);
    HM_ASSIGN(const StepRunner* const runner, context_.RunnerFor(*task.step->type));
    // A resumed run may have nothing left to do before this.
    task.precondition = [self = shared_from_this()] { return self->CheckOnce(); };
    task.target_of = [self = shared_from_this(), runner](const std::string& item, const State& now) {
      const RewriteLedger& ledger = self->ledger_;  // A dry run has an empty one.
      State verified =
          ledger.copies.contains(item) ? Patched({}, {state::kReplacement}, ledger.copies.at(item)) : State();
      if (ledger.sources.contains(item)) verified[state::kSource] = ledger.sources.at(item);
      return runner->TargetState({{item}, verified, {{state::kPlace, self->rewrite_.BackupOf(item)}}}, now);
    };
    return {};
  }

  /// A partition that has been dropped needs no columns, and a later one does.
  void ShapeCascade(Task& task) {
    for (const WatchedPlace& place : places_) {
      if (place.is_later && !is_closed_) task.items.push_back(place.name);
    }
    task.target_of = [self = shared_from_this(), planned = task.target_of](const std::string& item,
                                                                           const State& now) -> Result<State> {
      if (now.empty()) return now;
      if (self->table_.preconditions.Find(item) != nullptr) return planned(item, now);
      const Rewrite& rewrite = self->rewrite_;
      return self->metastore_.TargetState(
          {{item}, {{state::kColumns, rewrite.old_columns}}, {{state::kColumns, rewrite.new_columns}}}, now);
    };
  }

  /// Once the switch is over, the places are looked at as it left them.
  Status LookAfterwards() {
    if (std::exchange(has_looked_afterwards_, true)) return {};
    HM_TRY(ReadLedger());
    HM_ASSIGN(std::vector<WatchedPlace> now, SurveyRewrite(context_, table_));
    for (WatchedPlace& place : now) afterwards_[place.name] = std::move(place);
    return {};
  }

  void ForEachPlace(Task& task, Result<State> (RewriteAttempt::*target_of)(const WatchedPlace&, const State&) const) {
    task.items.clear();
    for (const WatchedPlace& place : places_) task.items.push_back(place.name);
    task.precondition = [self = shared_from_this()] { return self->LookAfterwards(); };
    task.target_of = [self = shared_from_this(), target_of](const std::string& item,
                                                            const State& now) -> Result<State> {
      const auto place = self->afterwards_.find(item);
      return place == self->afterwards_.end() ? now : std::invoke(target_of, *self, place->second, now);
    };
  }

  void ShapeStatistics(Task& task) { ForEachPlace(task, &RewriteAttempt::Recounted); }
  void ShapeBackup(Task& task) { ForEachPlace(task, &RewriteAttempt::BackedUp); }

  Result<State> Recounted(const WatchedPlace& place, const State& now) const {
    // A later load has its own say.
    const bool is_all_known =
        rewrite_.only_merges
            ? std::ranges::none_of(place.files,
                                   [&](const InventoryItem& file) {
                                     return ledger_.replaced.contains(file.suffix) && !ledger_.IsOurs(file);
                                   })
            : std::ranges::all_of(place.files, [&](const InventoryItem& file) { return ledger_.IsOurs(file); });
    return is_all_known ? ledger_.Recounted(now, place.files) : now;
  }

  Result<State> BackedUp(const WatchedPlace& place, const State& now) const {
    const auto first = ledger_.replaced.lower_bound(place.location + "/");
    if (first == ledger_.replaced.end() || !IsWithin(first->first, place.location)) return now;
    State partition =
        Patched({}, {state::kExists, state::kColumns, state::kInputFormat, state::kSerde}, *place.storage);
    for (const auto& [key, value] : FieldsUnder(*place.storage, state::kSerdeParameter)) {
      if (key != "path" && MayBeShown(SerdeField(key), value)) partition[SerdeField(key)] = value;
    }
    if (place.is_later) partition[state::kColumns] = rewrite_.old_columns;
    partition[state::kLocation] = rewrite_.BackupOf(place.location);
    return metastore_.TargetState({.after = std::move(partition)}, now);
  }

  RunContext& context_;
  const PlannedTable& table_;
  const Rewrite& rewrite_;

  MetastoreRunner metastore_;
  bool is_closed_ = false;  ///< The switch is over, so that what comes now is written for the new columns.
  bool is_checked_ = false;
  bool has_looked_afterwards_ = false;
  std::vector<WatchedPlace> places_;
  std::map<std::string_view, const WatchedPlace*> by_name_;
  std::map<std::string, WatchedPlace> afterwards_;
  CopyWork copies_;
  std::set<std::string> waiting_;  ///< The old files that are to go, and were in their places when the attempt began.
  std::map<std::string, const StepType*> moving_;
  RewriteLedger ledger_;
};

}  // namespace

Status ShapeRewrite(RunContext& context, const PlannedTable& table, TableWork& work) {
  HM_ASSIGN(const Cutover cutover, ChooseCutover(context, table, work));
  std::erase_if(work.tasks, [&](const Task& task) {
    return task.step->cutover != Cutover::kEither && task.step->cutover != cutover;
  });
  if (cutover == Cutover::kOnline) return ShapeSwitch(context, table, work);
  work.is_offline = true;
  HM_TRY(std::make_shared<RewriteAttempt>(context, table)->Shape(work));
  if (!context.options.copies_only) return {};
  work.tasks.resize(1);
  work.awaits_cutover = true;
  return {};
}

Result<Strings> WrittenSinceRewrite(RunContext& context, const PlannedTable& table, const JournalEntries& applied) {
  const RewriteLedger ledger = RewriteLedger::Of(applied);
  if (ledger.replaced.empty()) return Strings();
  HM_ASSIGN(const References* const references, context.references(true));
  const Rewrite& rewrite = *context.plan.RewriteOf(table.name);
  HM_TRY(CheckPlaceIsUnused(*references, context.resolver, rewrite.place, rewrite.backup_table));
  HM_ASSIGN(const std::vector<WatchedPlace> places, SurveyRewrite(context, table));
  Strings written;
  for (const WatchedPlace& place : places) {
    if (std::ranges::any_of(place.files,
                            [&](const InventoryItem& file) { return !ledger.copies.contains(file.suffix); }))
      written.push_back(place.name);
  }
  return written;
}

}  // namespace hivemend
