// Moves the files whose rows are now in a merged file into quarantine.

#include "repair/run/replace_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeRetireFilesRunner(RunContext& context) {
  return std::make_unique<ReplaceRunner>(context, ReplaceRunner::Copies::kNone);
}

}  // namespace

const StepType step_type::kRetireFiles{.name = "retire-files",
                                       .writes = StepType::Writes::kFiles,
                                       .mark = '-',
                                       .validate = IsOfRewrite,
                                       .simulate = LeavesDraftAlone,
                                       .to_hiveql = HasNoHiveQl,
                                       .privileges = PrivilegesToMove,
                                       .make_runner = MakeRetireFilesRunner};

}  // namespace hivemend
