// Writes a verified copy of each file into the rewrite's quarantine.

#include "repair/run/rewrite_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeRewriteFilesRunner(RunContext& context) {
  return std::make_unique<RewriteRunner>(context, &Rewrite::CopyOf);
}

}  // namespace

const StepType step_type::kRewriteFiles{.name = "rewrite-files",
                                        .writes = StepType::Writes::kFiles,
                                        .mark = '~',
                                        .validate = IsOfRewrite,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = PrivilegesToCopy,
                                        .make_runner = MakeRewriteFilesRunner};

}  // namespace hivemend
