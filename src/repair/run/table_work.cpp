#include "repair/run/table_work.h"

#include "base/batches.h"

namespace hivemend {

Status DryRunTable(RunContext& context, const TableWork& work, std::uint64_t* changes) {
  constexpr std::size_t kItemsAtOnce = 1000;
  for (const TableWork::Task& task : work.tasks) {
    HM_ASSIGN(StepRunner* const runner, context.RunnerFor(*task.step->type));
    Executor executor(context, *task.step, *runner, work.entries);
    for (const Strings& batch : InBatchesOf(executor.Pending(task.items), kItemsAtOnce)) {
      HM_ASSIGN(const std::size_t count, executor.DryRun(batch, task.target_of));
      if (changes != nullptr) *changes += count;
    }
  }
  return {};
}

}  // namespace hivemend
