// Writes a migration's copies, manifests and metadata into a directory that no engine reads yet.

#include "repair/run/migration_runner.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeMigrationRunner(RunContext& context) {
  return std::make_unique<MigrationRunner>(context);
}

}  // namespace

const StepType step_type::kWriteIceberg{.name = "write-iceberg",
                                        .writes = StepType::Writes::kFiles,
                                        .mark = '+',
                                        .validate = HasItems,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = PrivilegesToCopy,
                                        .make_runner = MakeMigrationRunner};

}  // namespace hivemend
