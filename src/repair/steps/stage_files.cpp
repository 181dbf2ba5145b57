// Fills each partition's side directory with verified copies, for a switch without a pause.

#include "repair/run/rewrite_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeStageFilesRunner(RunContext& context) {
  return std::make_unique<RewriteRunner>(context, &Rewrite::SideOf);
}

}  // namespace

const StepType step_type::kStageFiles{.name = "stage-files",
                                      .writes = StepType::Writes::kFiles,
                                      .mark = '+',
                                      .validate = IsOfRewrite,
                                      .simulate = LeavesDraftAlone,
                                      .to_hiveql = HasNoHiveQl,
                                      .privileges = PrivilegesToCopy,
                                      .make_runner = MakeStageFilesRunner};

}  // namespace hivemend
