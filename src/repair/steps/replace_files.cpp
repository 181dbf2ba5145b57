// The cut-over of a rewrite: each old file goes into quarantine, and its copy takes its place.

#include "repair/run/replace_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Status ValidateReplacements(const Plan& plan, const PlanStep& step) {
  return plan.RewriteOf(step.table) != nullptr ? HasItems(plan, step) : Invalid("its table has no rewrite");
}

Result<std::unique_ptr<StepRunner>> MakeReplaceRunner(RunContext& context) {
  return std::make_unique<ReplaceRunner>(context.files, context.plan, RewriteRunner::Of(context));
}

}  // namespace

const StepType step_type::kReplaceFiles{.name = "replace-files",
                                        .writes = StepType::Writes::kFiles,
                                        .mark = '~',
                                        .validate = ValidateReplacements,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = PrivilegesToMove,
                                        .make_runner = MakeReplaceRunner};

}  // namespace hivemend
