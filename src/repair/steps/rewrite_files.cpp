// Writes a verified copy of each file into the rewrite's quarantine.

#include "repair/run/rewrite_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Status ValidateCopies(const Plan& plan, const PlanStep& step) {
  return plan.RewriteOf(step.table) != nullptr ? HasItems(plan, step) : Invalid("its table has no rewrite");
}

Strings PrivilegesToCopy(const BackEnd& /*back_end*/) {
  return {"own the files, or be a superuser, to give their copies the same owner"};
}

Result<std::unique_ptr<StepRunner>> MakeRewriteRunner(RunContext& context) {
  return std::make_unique<RewriteRunner>(context.files, context.plan, context.options.jobs, context.copy_service);
}

}  // namespace

const StepType step_type::kRewriteFiles{.name = "rewrite-files",
                                        .writes = StepType::Writes::kFiles,
                                        .mark = '~',
                                        .validate = ValidateCopies,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = PrivilegesToCopy,
                                        .make_runner = MakeRewriteRunner};

}  // namespace hivemend
