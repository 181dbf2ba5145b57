#include "repair/run/run_context.h"

#include "types/datetime.h"

namespace hivemend {

Result<StepRunner*> RunContext::RunnerFor(const StepType& type) {
  std::unique_ptr<StepRunner>& runner = runners[&type];
  if (!runner) {
    HM_ASSIGN(runner, type.make_runner(*this));
  }
  return runner.get();
}

std::string RunContext::ReasonToStop() const {
  if (options.is_interrupted()) return "it was interrupted";
  return options.stop_at > 0 && Now() >= options.stop_at ? "the --stop-at time has been reached" : "";
}

}  // namespace hivemend
