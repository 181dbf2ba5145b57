#include "repair/run/rewriting_work.h"

#include <algorithm>

#include "base/wording.h"
#include "model/shown_parameters.h"
#include "repair/move_safety.h"
#include "repair/run/metastore_runner.h"
#include "repair/run/rewrite_runner.h"
#include "repair/run/rewrite_survey.h"

namespace hivemend {
namespace {

using Task = TableWork::Task;

bool Opens(const PlanStep& step) { return step.changes.at(0).after.contains(state::kInCutover); }
bool Closes(const PlanStep& step) { return Contains(step.changes.at(0).unset, state::kInCutover); }

Status CheckNobodyElseReads(RunContext& context, const PlannedTable& table, const std::vector<WatchedPlace>& places) {
  Strings locations;
  for (const WatchedPlace& place : places) locations.push_back(place.location);
  HM_ASSIGN(const References* const references, context.references(true));
  return CheckRewriteIsSafe(*references, context.resolver, table, locations);
}

std::unexpected<Error> StopsCutover(std::string_view what) {
  return Invalid("{}, so the cut-over has stopped; run the same command again to include that change", what);
}

/// It outlives the making of the tasks, which share it.
class RewriteAttempt : public std::enable_shared_from_this<RewriteAttempt> {
 public:
  RewriteAttempt(RunContext& context, const PlannedTable& table, StepRunner& replacer)
      : context_(context), table_(table), rewrite_(table.rewrite.value()), replacer_(replacer), metastore_(context) {}

  Status Shape(TableWork& work) {
    HM_TRY(CheckTable(work));
    HM_ASSIGN(places_, SurveyRewrite(context_, table_));
    for (const WatchedPlace& place : places_) by_name_[place.name] = &place;
    if (!is_closed_) HM_TRY(FindFiles(work));
    bool has_replaced = false;
    for (Task& task : work.tasks) {
      const PlanStep& step = *task.step;
      if (step.type == &step_type::kRewriteFiles) {
        ShapeCopies(task);
      } else if (!has_replaced && !is_closed_) {
        task.precondition = [self = shared_from_this()] { return self->CheckBeforeCutover(); };
      }
      if (step.type == &step_type::kReplaceFiles) ShapeReplacements(task);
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
    if (is_closed_) return {};
    HM_ASSIGN(Drifts drifts,
              DriftFinder(context_, table_, DriftFinder::Files::kIgnored).OfEverything(now, work.entries.empty()));
    std::erase_if(drifts, [](const Drift& drift) { return drift.kind != Drift::Kind::kChanged; });
    return RefuseDrift(drifts);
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
  Status FindMoving(TableWork& work) {
    const auto step =
        std::ranges::find(work.tasks, &step_type::kReplaceFiles, [](const Task& task) { return task.step->type; });
    Strings begun;
    for (const JournalEntry& entry : work.entries) {
      if (entry.step == step->step->id && !entry.done) begun.append_range(entry.items);
    }
    HM_ASSIGN(const std::vector<State> states, replacer_.Observe(*step->step, begun, StepRunner::Purpose::kToLook));
    for (std::size_t i = 0; i < begun.size(); ++i) {
      if (!states[i].empty() && Lookup(states[i], state::kPlace) != begun[i]) moving_.insert(begun[i]);
    }
    std::erase_if(work.entries, [&](const JournalEntry& entry) {
      return entry.step == step->step->id && !entry.done && !moving_.contains(entry.items.at(0));
    });
    return {};
  }

  Status FindFiles(TableWork& work) {
    HM_TRY(FindMoving(work));
    const RewriteLedger ledger = RewriteLedger::Of(work.entries);
    HM_ASSIGN(const Inventory quarantined,
              ledger.copies.empty() ? Inventory() : InventoryAt(context_.resolver, rewrite_.place));
    Parameters copies;
    for (const InventoryItem& item : quarantined) copies[rewrite_.place + item.suffix] = FileMark(item);
    std::map<const State*, std::shared_ptr<StorageDescriptor>> storages;
    std::vector<CopyJob> jobs;
    std::set<std::string> kept(moving_);  // Their copies need no more work.
    Tally room;
    for (const WatchedPlace& place : places_) {
      if (place.is_later) HM_TRY(CheckLater(place));
      std::shared_ptr<StorageDescriptor>& storage = storages[place.storage.get()];
      if (!storage && !place.name.empty()) Restate(*(storage = std::make_shared<StorageDescriptor>()), *place.storage);
      for (const InventoryItem& file : place.files) {
        if (moving_.contains(file.suffix) || ledger.IsOurs(file)) continue;
        if (ledger.replaced.contains(file.suffix))
          return Invalid("{} was written again during the cut-over; rename that file, and the same command includes it",
                         file.suffix);
        if (!waiting_.insert(file.suffix).second) return Invalid("{} belongs to two partitions", file.suffix);
        if (ledger.IsCopied(file) && Lookup(copies, rewrite_.CopyOf(file.suffix)) ==
                                         Lookup(ledger.copies.at(file.suffix), state::kReplacement)) {
          kept.insert(file.suffix);
          continue;
        }
        jobs.push_back({file.suffix, place.name, storage, SourceMark(file), place.is_as_planned});
        to_copy_.push_back(file.suffix);
        room.Add({1, file.size});
      }
    }
    ForgetOutdated(work, ledger, kept);
    if (!jobs.empty()) HM_TRY(CheckRoomFor(context_.resolver, rewrite_.place, room, jobs[0].location));
    RewriteRunner::Of(context_).Assign(std::move(jobs));
    return {};
  }

  /// A copy whose source has changed is made again, and one whose source is gone goes.
  void ForgetOutdated(TableWork& work, const RewriteLedger& ledger, const std::set<std::string>& kept) {
    std::erase_if(work.entries, [&](const JournalEntry& entry) {
      if (entry.type != &step_type::kRewriteFiles) return false;
      bool is_outdated = false;
      for (const std::string& item : entry.items) {
        if (kept.contains(item) || ledger.replaced.contains(item)) continue;
        is_outdated = true;
        if (!waiting_.contains(item)) to_copy_.push_back(item);
      }
      return is_outdated;
    });
  }

  Status ReadLedger() {
    return context_.journal.Entries(context_.run.id, table_.name).transform([&](const JournalEntries& entries) {
      ledger_ = RewriteLedger::Of(entries);
    });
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
        if (waits ? !ledger_.IsCopied(file) : !ledger_.IsOurs(file) && !moving_.contains(file.suffix))
          return StopsCutover(file.suffix + " has been written meanwhile");
      }
    }
    const auto left =
        std::ranges::count_if(waiting_, [&](const auto& each) { return !ledger_.replaced.contains(each); });
    return now.size() == places_.size() && std::cmp_equal(waiting, left)
               ? Status()
               : StopsCutover("a file or partition has gone meanwhile");
  }

  Status CheckBeforeCutover() {
    if (std::exchange(is_checked_, true)) return {};
    for (const WatchedPlace& place : context_.run.attempts.empty() ? std::span(places_) : std::span<WatchedPlace>()) {
      if (!place.is_as_planned)
        return StopsCutover(ItemWords(place.name) + " has been written since the plan was made");
    }
    HM_TRY(CheckAllIsSeen());
    return CheckNobodyElseReads(context_, table_, places_);
  }

  void ShapeCopies(Task& task) {
    task.items = to_copy_;
    task.target_of = [&steps = RewriteRunner::Of(context_)](const std::string& item, const State& now) {
      return steps.TargetState({{item}}, now);
    };
  }

  void ShapeReplacements(Task& task) {
    std::set<std::string> items = waiting_;
    items.insert_range(moving_);
    for (const WatchedPlace& place : is_closed_ ? std::span<WatchedPlace>() : std::span(places_))
      items.insert_range(place.by_products);
    task.items.assign_range(items);
    task.target_of = [self = shared_from_this()](const std::string& item, const State& now) {
      const auto copy = self->ledger_.copies.find(item);  // A dry run has none.
      const State verified = copy == self->ledger_.copies.end()
                                 ? State()
                                 : Patched({}, {state::kSource, state::kReplacement}, copy->second);
      return self->replacer_.TargetState({{item}, verified, {{state::kPlace, self->rewrite_.BackupOf(item)}}}, now);
    };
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
    Tally tally;
    std::int64_t rows = 0;
    for (const InventoryItem& file : place.files) {
      if (!ledger_.IsOurs(file)) return now;  // A later load has its own say.
      tally.Add({1, file.size});
      rows += ParseInteger(Lookup(ledger_.copies.at(file.suffix), state::kRows)).value_or(0);
    }
    if (now.empty() || tally.files == 0) return now;
    State counted = now;
    counted["parameter:numFiles"] = std::to_string(tally.files);
    for (const auto& [name, number] :
         {std::pair("totalSize", std::to_string(tally.bytes)), {"numRows", std::to_string(rows)}}) {
      counted[fmt::format("parameter:{}", name)] = number;
      const auto of_spark = counted.find(fmt::format("parameter:spark.sql.statistics.{}", name));
      if (of_spark != counted.end()) of_spark->second = number;
    }
    return counted;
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
  StepRunner& replacer_;
  MetastoreRunner metastore_;
  bool is_closed_ = false;  ///< The switch is over, so that what comes now is written for the new columns.
  bool is_checked_ = false;
  bool has_looked_afterwards_ = false;
  std::vector<WatchedPlace> places_;
  std::map<std::string_view, const WatchedPlace*> by_name_;
  std::map<std::string, WatchedPlace> afterwards_;
  Strings to_copy_;
  std::set<std::string> waiting_;  ///< The old files that were in their places when the attempt began.
  std::set<std::string> moving_;
  RewriteLedger ledger_;
};

}  // namespace

Status ShapeRewrite(RunContext& context, const PlannedTable& table, TableWork& work) {
  HM_ASSIGN(StepRunner* const replacer, context.RunnerFor(step_type::kReplaceFiles));
  HM_TRY(std::make_shared<RewriteAttempt>(context, table, *replacer)->Shape(work));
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
