#include "repair/run/doubts.h"

#include <algorithm>
#include <thread>

#include "repair/run/executor.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// The moment from which the entry is in doubt no longer.
Result<std::int64_t> SettledFrom(RunContext& context, const JournalEntry& entry) {
  HM_ASSIGN(StepRunner* const runner, context.RunnerFor(*entry.type));
  const PlanStep step{.type = entry.type,
                      .table = entry.table,
                      .changes = {{entry.items, entry.from, entry.to, Transition{"", entry.from, entry.to}.Changed()}}};
  HM_ASSIGN(const std::vector<State> states, runner->Observe(step, entry.items, StepRunner::Purpose::kToLook));
  if (std::ranges::all_of(states, [&](const State& now) { return HasLanded(entry.from, entry.to, now); })) return 0;
  const std::optional<std::int64_t>& settle = context.options.settle_seconds;
  return settle ? entry.at + *settle : entry.in_doubt_until;
}

}  // namespace

Status SettleDoubts(RunContext& context, const std::string& table) {
  HM_ASSIGN(JournalEntries entries, context.journal.EntriesInDoubt(table));
  if (entries.empty()) return {};
  HM_ASSIGN(const std::vector<RunRecord> runs, context.journal.Runs());
  for (JournalEntry& entry : entries) {
    const auto run = std::ranges::find(runs, entry.run, &RunRecord::id);
    // Another address may be another way to the same metastore, but a snapshot is not.
    if (run == runs.end() || (!context.run.metastore.IsLive() && !run->metastore.IsSameAs(context.run.metastore)))
      continue;
    for (bool told = false;; told = true) {
      HM_ASSIGN(const std::int64_t until, SettledFrom(context, entry));
      if (until <= Now()) break;
      const std::string doubt = fmt::format("a write of run {} got no answer, and may still take effect until {} UTC",
                                            entry.run, Timestamp{until}.ToString());
      if (until > Now() + context.options.policy.timeout_seconds || context.options.is_interrupted())
        return Invalid("{}; try again then or, if the server has been restarted since, give --settle 0", doubt);
      if (!told) context.options.tell(fmt::format("{}: {}; waiting", table, doubt), false);
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
    if (!run->metastore.IsSameAs(context.run.metastore)) continue;
    std::vector<Transition> settled;
    for (const std::string& item : entry.items) settled.push_back({item, entry.from, entry.to});
    entry.in_doubt_until = 0;
    HM_TRY(context.journal.Record(entry, settled));
  }
  return {};
}

}  // namespace hivemend
