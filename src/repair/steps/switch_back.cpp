// Points a partition to its old directory again, if that was written just as it was switched.

#include "repair/run/metastore_runner.h"

namespace hivemend {

const StepType step_type::kSwitchBack{.name = "switch-back",
                                      .writes = StepType::Writes::kMetastore,
                                      .mark = '~',
                                      .validate = IsOfRewrite,
                                      .simulate = LeavesDraftAlone,
                                      .to_hiveql = HasNoHiveQl,
                                      .privileges = NeedsNoPrivileges,
                                      .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
