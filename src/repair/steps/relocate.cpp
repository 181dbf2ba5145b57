// Changes a prefix in each location of a table, or of its partitions.

#include "repair/run/metastore_runner.h"

namespace hivemend {
namespace {

Strings PrivilegesForSkewed(const BackEnd& /*back_end*/) {
  return {"for a skewed table, in SQL, UPDATE on SKEWED_COL_VALUE_LOC_MAP"};
}

Result<std::unique_ptr<StepRunner>> MakeRelocateRunner(RunContext& context) {
  return std::make_unique<MetastoreRunner>(context, Extent{.with_skewed = true});
}

}  // namespace

const StepType step_type::kRelocate{.name = "relocate",
                                    .writes = StepType::Writes::kMetastore,
                                    .mark = '~',
                                    .validate = IsOfRelocation,
                                    .simulate = LeavesDraftAlone,
                                    .to_hiveql = HasNoHiveQl,
                                    .privileges = PrivilegesForSkewed,
                                    .make_runner = MakeRelocateRunner};

}  // namespace hivemend
