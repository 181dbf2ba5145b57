#include "repair/run/table_work.h"

#include "base/batches.h"

namespace hivemend {

Status RehearseWhole(RunContext& context, const TableWork& work, std::uint64_t* changes) {
  constexpr std::size_t kItemsAtOnce = 1000;
  for (const TableWork::Task& task : work.tasks) {
    HM_ASSIGN(StepKind* const kind, context.KindOf(task.step->kind));
    Executor executor(context, *task.step, *kind, work.entries);
    for (const Strings& batch : InBatchesOf(executor.Pending(task.items), kItemsAtOnce)) {
      HM_ASSIGN(const std::size_t count, executor.Rehearse(batch, task.aim));
      if (changes != nullptr) *changes += count;
    }
  }
  return {};
}

}  // namespace hivemend
