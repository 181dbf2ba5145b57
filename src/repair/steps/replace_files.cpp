// The cut-over of a rewrite: each old file goes into quarantine, and its copy takes its place.

#include "repair/run/replace_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeReplaceFilesRunner(RunContext& context) {
  return std::make_unique<ReplaceRunner>(context, ReplaceRunner::Copies::kTakeTheirPlace);
}

}  // namespace

const StepType step_type::kReplaceFiles{.name = "replace-files",
                                        .writes = StepType::Writes::kFiles,
                                        .mark = '~',
                                        .validate = IsOfRewrite,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = PrivilegesToMove,
                                        .make_runner = MakeReplaceFilesRunner};

}  // namespace hivemend
