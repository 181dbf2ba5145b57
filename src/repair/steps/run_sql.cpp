// A script that only Hive can carry out.

#include "repair/run/step_runner.h"
#include "repair/steps/hiveql.h"

namespace hivemend {
namespace {

Result<HiveQl> OwnHiveQl(const PlanStep& step, const HiveQlTarget& /*target*/) {
  return HiveQl{step.sql, step.rollback_sql};
}

Result<std::unique_ptr<StepRunner>> RefuseToRunSql(RunContext& /*context*/) {
  return Invalid("the plan for this table is a script for Hive to run; plan again without --emit sql");
}

}  // namespace

const StepType step_type::kRunSql{.name = "run-sql",
                                  .writes = StepType::Writes::kThroughHive,
                                  .mark = '~',
                                  .validate = HasItems,
                                  .simulate = LeavesDraftAlone,
                                  .to_hiveql = OwnHiveQl,
                                  .privileges = NeedsNoPrivileges,
                                  .make_runner = RefuseToRunSql};

}  // namespace hivemend
