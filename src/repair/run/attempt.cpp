#include "repair/run/attempt.h"

#include <algorithm>

#include "base/wording.h"
#include "catalog/back_end.h"
#include "host/shell.h"
#include "repair/run/doubts.h"
#include "repair/run/rewrite_ledger.h"
#include "repair/run/table_lock.h"

namespace hivemend {
namespace {

/// Sizes batches so that each takes about two seconds: no call nears a timeout, and no lock is held for long.
class Pace {
 public:
  Pace(std::size_t fixed, bool is_quick, std::size_t least)
      : fixed_(fixed),
        least_(std::min(least, kLargest)),
        size_(fixed > 0   ? fixed
              : least > 1 ? least_
              : is_quick  ? kLargest / 2
                          : kCautious) {}

  std::size_t size() const { return fixed_ > 0 ? fixed_ : size_ / least_ * least_; }

  void Took(std::chrono::duration<double> time) {
    if (fixed_ == 0)
      size_ = std::clamp<std::size_t>(
          static_cast<std::size_t>(static_cast<double>(size_) * std::min(2.0, kSeconds / time.count())), least_,
          kLargest);
  }

 private:
  static constexpr std::size_t kCautious = 20;
  static constexpr std::size_t kLargest = 2000;
  static constexpr double kSeconds = 2;

  std::size_t fixed_;
  std::size_t least_;
  std::size_t size_;
};

bool LeavesTableAlone(const StepType* type) { return MakesCopies(type) || type == &step_type::kWriteIceberg; }

class TableAttempt {
 public:
  TableAttempt(RunContext& context, const PlannedTable& table)
      : context_(context), table_(table), lock_(context, table.name), result_{table.name} {}

  TableResult Run(const WorkFinder& find_work) && {
    const LeaseKeeper outer =
        std::exchange(context_.keep_lease_during, [this](const auto& work) { return lock_.KeepDuring(work); });
    Status status = Enter();
    if (status) {
      status = Hook("--before", context_.options.before_hook)
                   .and_then([&] { return find_work(context_, table_); })
                   .and_then([&](const TableWork& work) { return Work(work); });
      Conclude(status);
      Conclude(Hook("--after", context_.options.after_hook));
    } else {
      Conclude(status);
    }
    context_.keep_lease_during = outer;
    Conclude(lock_.Release());
    if (result_.status == run_status::kDone) Conclude(context_.journal.FinishTable(context_.run.id, table_.name));
    if (!status && has_begun_ && (is_offline_ || !table_.offline.empty()) && !result_.awaits_cutover)
      result_.messages.emplace_back(has_only_copied_ ? "the table itself is untouched"
                                                     : "keep it offline until the run is resumed or undone");
    return std::move(result_);
  }

  TableResult DryRun(const WorkFinder& find_work) && {
    Conclude(CheckIdentity().and_then([&] { return find_work(context_, table_); }).and_then([&](const TableWork& work) {
      return DryRunTable(context_, work, &result_.changes);
    }));
    return std::move(result_);
  }

 private:
  void Conclude(const Status& status) {
    if (result_.status.empty()) result_.status = run_status::kDone;
    if (status) return;
    result_.status = has_begun_ || stopped_ || status.error().kind == ErrorKind::kUnreadable ? run_status::kStopped
                                                                                             : run_status::kRefused;
    result_.messages.push_back(status.error().message);
  }

  Status CheckIdentity() const {
    if (!table_.IsTable()) return {};
    return context_.catalog.ReadTable(table_.name).and_then([&](const State& now) {
      return DriftFinder(context_, table_).CheckIdentity(now);
    });
  }

  Status CheckGoesOn() {
    const std::string reason = context_.ReasonToStop();
    stopped_ = !reason.empty();
    return stopped_ ? Invalid("{}", reason) : Status();
  }

  Status Enter() {
    HM_TRY(CheckGoesOn());
    if (!table_.renamed_to.empty() && !CapabilitiesOf(context_.run.metastore).renames_tables)
      return Invalid("{} cannot rename a table", context_.run.metastore.name);
    HM_TRY(lock_.TakeLocally());
    HM_TRY(CheckIdentity());
    HM_TRY(SettleDoubts(context_, table_.name));
    return table_.IsTable() ? lock_.TakeLease() : Status();
  }

  Status Hook(std::string_view option, const std::string& command) const {
    if (command.empty() || !table_.IsTable()) return {};
    const Status ran = context_.keep_lease_during([&] {
      return RunShell(command, {{"HIVEMEND_TABLE", table_.name},
                                {"HIVEMEND_NEW_NAME", table_.renamed_to},
                                {"HIVEMEND_RUN", context_.run.id},
                                {"HIVEMEND_ACTION", context_.run.undoes.empty() ? "apply" : "undo"},
                                {"HIVEMEND_OUTCOME", result_.status},
                                {"HIVEMEND_PASSWORD", ""}});
    });
    return ran ? ran : Within(fmt::format("the {} hook failed", option), ran.error());
  }

  Status Guard(const TableWork& work, const Strings& batch) {
    if (!table_.IsTable()) return {};
    HM_ASSIGN(const State table, context_.catalog.ReadTable(table_.name));
    HM_TRY(work.guard(batch, table));
    return lock_.Keep(table);
  }

  Status Work(const TableWork& work) {
    has_begun_ = !work.entries.empty();
    is_offline_ = work.is_offline;
    has_only_copied_ =
        std::ranges::all_of(work.entries, [](const JournalEntry& each) { return LeavesTableAlone(each.type); });
    for (const TableWork::Task& task : work.tasks) {
      HM_ASSIGN(StepRunner* const runner, context_.RunnerFor(*task.step->type));
      Executor executor(context_, *task.step, *runner, work.entries);
      const Strings items = executor.Pending(task.items);
      Pace pace(context_.options.batch_size, runner->SettlesByLooking(*task.step), runner->LeastBatch());
      for (std::size_t first = 0; first < items.size();) {
        HM_TRY(CheckGoesOn());
        const auto began = std::chrono::steady_clock::now();
        const Strings batch(std::from_range,
                            std::span(items).subspan(first, std::min(pace.size(), items.size() - first)));
        HM_TRY(Guard(work, batch));
        if (task.precondition) HM_TRY(task.precondition());
        HM_TRY(NoteBeginning());
        has_only_copied_ = has_only_copied_ && LeavesTableAlone(task.step->type);
        const Result<std::size_t> changed = executor.ExecuteBatch(batch, task.target_of);
        result_.changes += changed.value_or(executor.garbled());
        result_.can_resume = executor.garbled() == 0;
        HM_TRY(changed);
        first += batch.size();
        pace.Took(std::chrono::steady_clock::now() - began);
        context_.options.tell(fmt::format("{}: step {} ({}): {} of {}", table_.name, task.step->id,
                                          task.step->type->name, Grouped(first), Grouped(items.size())),
                              first < items.size());
      }
      if (!context_.run.undoes.empty()) runner->TidyAfterUndo(*task.step);
    }
    if (work.last_look) HM_TRY(work.last_look());
    stopped_ = result_.awaits_cutover = work.awaits_cutover;
    return stopped_
               ? Invalid("its files are copied and verified; the same command without --copy-only does the cut-over")
               : Status();
  }

  /// From its undo's first write, a run cannot be resumed.
  Status NoteBeginning() {
    const bool first = !std::exchange(has_begun_, true);
    return first && context_.marks_undone ? context_.journal.SetStatus(context_.run.undoes, run_status::kUndoing)
                                          : Status();
  }

  RunContext& context_;
  const PlannedTable& table_;
  TableLock lock_;
  TableResult result_;
  bool has_begun_ = false;
  bool has_only_copied_ = false;
  bool stopped_ = false;
  bool is_offline_ = false;
};

}  // namespace

std::vector<TableResult> RunTables(RunContext& context, const std::vector<const PlannedTable*>& tables,
                                   const WorkFinder& find_work) {
  std::vector<TableResult> results;
  results.reserve(tables.size());
  for (const PlannedTable* table : tables) results.push_back(TableAttempt(context, *table).Run(find_work));
  return results;
}

std::vector<TableResult> DryRunTables(RunContext& context, const std::vector<const PlannedTable*>& tables,
                                      const WorkFinder& find_work) {
  std::vector<TableResult> results;
  results.reserve(tables.size());
  for (const PlannedTable* table : tables) results.push_back(TableAttempt(context, *table).DryRun(find_work));
  return results;
}

}  // namespace hivemend
