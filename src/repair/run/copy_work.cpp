#include "repair/run/copy_work.h"

#include <algorithm>

#include "repair/move_safety.h"

namespace hivemend {
namespace {

using FilesByLocation = std::map<std::string_view, const InventoryItem*>;

/// The copies that are still there, and whose sources are all as they were.
Result<std::set<std::string>> IntactCopies(RunContext& context, const Rewrite& rewrite, const StepType& type,
                                           const RewriteLedger& ledger, const FilesByLocation& files,
                                           const std::set<std::string>& gone_ahead) {
  const std::string top = &type == &step_type::kStageFiles ? rewrite.Side() : rewrite.place;
  HM_ASSIGN(const Inventory found, ledger.copies.empty() ? Inventory() : InventoryAt(context.resolver, top));
  Parameters marks;
  for (const InventoryItem& item : found) marks[top + item.suffix] = FileMark(item);
  std::set<std::string> intact;
  for (const auto& [first, copy] : ledger.copies) {
    const bool is_there =
        gone_ahead.contains(first) ||
        Lookup(marks, RewriteRunner::Of(context, type).TargetFor(rewrite, first)) == Lookup(copy, state::kReplacement);
    std::string changed = is_there ? "" : "its copy";
    bool has_begun = false;
    for (const auto& [location, mark] : ledger.SourcesOf(first)) {
      const auto file = files.find(location);
      has_begun = has_begun || gone_ahead.contains(location);
      if (!gone_ahead.contains(location) && (file == files.end() || SourceMark(*file->second) != mark))
        changed = location;
    }
    if (changed.empty())
      intact.insert(first);
    else if (has_begun)
      return Invalid("{} was half merged when {} changed; undo this run, and plan again", first, changed);
  }
  return intact;
}

class JobFinder {
 public:
  JobFinder(RunContext& context, const PlannedTable& table, const StepType& type)
      : context_(context),
        table_(table),
        rewrite_(table.ItsRewrite()),
        type_(type),
        runner_(RewriteRunner::Of(context, type)) {}

  /// Takes the files of these copies out of the work, and gives each copy's job if they must be moved.
  void TakeCopies(const RewriteLedger& ledger, const std::set<std::string>& copies, bool moves) {
    for (const std::string& first : copies) {
      const Parameters sources = ledger.SourcesOf(first);
      if (std::ranges::any_of(sources, [&](const auto& each) { return IsTaken(each.first); })) continue;
      const State& copy = ledger.copies.at(first);
      Take({.location = first, .mark = sources.at(first), .merged = MergedIn(copy), .ready = copy}, moves);
    }
  }

  Status TakeRest(const WatchedPlace& place) {
    Inventory files = place.files;
    std::erase_if(files, [&](const InventoryItem& file) { return IsTaken(file.suffix); });
    std::shared_ptr<StorageDescriptor>& storage = storages_[place.storage.get()];
    if (!storage && !place.name.empty()) Restate(*(storage = std::make_shared<StorageDescriptor>()), *place.storage);
    const CopyJob model{.partition = place.name, .storage = storage, .is_as_planned = place.is_as_planned};
    HM_ASSIGN(const Address address, context_.resolver.Resolve(place.location));
    const int threads = address.store->IsRemote() ? context_.options.policy.max_requests : context_.options.jobs;
    HM_ASSIGN(std::vector<CopyJob> found,
              runner_.CopierOf(table_.name).JobsFor(model, files, context_.resolver, threads));
    for (CopyJob& job : found) {
      // A side directory must hold every file.
      if (!rewrite_.only_merges || !job.merged.empty() || &type_ == &step_type::kStageFiles) Take(std::move(job), true);
    }
    for (const InventoryItem& file : files) room.Add(IsTaken(file.suffix) ? Tally{1, file.size} : Tally());
    return {};
  }

  CopyWork result;
  std::vector<CopyJob> jobs;
  Tally room;

 private:
  bool IsTaken(const std::string& location) const {
    return result.replaced.contains(location) || result.merged.contains(location);
  }

  void Take(CopyJob job, bool is_due) {
    result.replaced.insert(job.location);
    for (const auto& [name, mark] : job.merged) result.merged.insert(JoinPath(ParentPath(job.location), name));
    job.target = runner_.TargetFor(rewrite_, job.location);
    if (is_due) jobs.push_back(std::move(job));
  }

  RunContext& context_;
  const PlannedTable& table_;
  const Rewrite& rewrite_;
  const StepType& type_;
  RewriteRunner& runner_;
  std::map<const State*, std::shared_ptr<StorageDescriptor>> storages_;
};

}  // namespace

TableWork::Task& TaskOf(TableWork& work, const StepType& type) {
  return *std::ranges::find(work.tasks, &type, [](const TableWork::Task& task) { return task.step->type; });
}

void AssignCopies(RunContext& context, const StepType& type, const std::set<std::string>& kept,
                  std::vector<CopyJob> jobs, TableWork& work) {
  std::set<std::string> items;
  for (const CopyJob& job : jobs) items.insert(job.location);
  for (JournalEntry& entry : work.entries) {
    if (entry.type != &type) continue;
    const auto outdated =
        std::ranges::partition(entry.items, [&](const std::string& item) { return kept.contains(item); });
    items.insert_range(outdated);
    entry.items.erase(outdated.begin(), outdated.end());
  }
  std::erase_if(work.entries, [](const JournalEntry& entry) { return entry.items.empty(); });
  RewriteRunner& runner = RewriteRunner::Of(context, type);
  runner.Assign(std::move(jobs));
  TableWork::Task& task = TaskOf(work, type);
  task.items.assign_range(items);
  task.target_of = [&runner](const std::string& item, const State& now) { return runner.TargetState({{item}}, now); };
}

Result<CopyWork> CopyWork::Shape(RunContext& context, const PlannedTable& table, Input input, TableWork& work) {
  const Rewrite& rewrite = table.ItsRewrite();
  FilesByLocation files;
  for (const WatchedPlace& place : input.places) {
    for (const InventoryItem& file : place.files) {
      if (!files.emplace(file.suffix, &file).second) return Invalid("{} belongs to two partitions", file.suffix);
    }
  }
  JobFinder finder(context, table, input.type);
  // What --copy-only has left in the quarantine need only be moved aside.
  for (const StepType* type : {&step_type::kStageFiles, &step_type::kRewriteFiles}) {
    const RewriteLedger ledger = RewriteLedger::Of(work.entries, *type);
    HM_ASSIGN(const std::set<std::string> intact,
              IntactCopies(context, rewrite, *type, ledger, files, input.gone_ahead));
    if (type != &input.type && type == &step_type::kStageFiles) continue;
    finder.TakeCopies(ledger, intact, type != &input.type);
    if (type == &input.type) input.kept.insert_range(intact);
  }
  HM_TRY(context.keep_lease_during([&] -> Status {
    for (const WatchedPlace& place : input.places) HM_TRY(finder.TakeRest(place));
    return {};
  }));
  if (finder.room.files > 0)
    HM_TRY(CheckRoomFor(context.resolver, rewrite.place, finder.room, finder.jobs.back().location));
  AssignCopies(context, input.type, input.kept, std::move(finder.jobs), work);
  return std::move(finder.result);
}

}  // namespace hivemend
