// Points a partition to its side directory, and gives it its columns and counts, in one write.

#include "repair/run/metastore_runner.h"

namespace hivemend {

const StepType step_type::kSwitchLocation{.name = "switch-location",
                                          .writes = StepType::Writes::kMetastore,
                                          .mark = '~',
                                          .validate = IsOfRewrite,
                                          .simulate = LeavesDraftAlone,
                                          .to_hiveql = HasNoHiveQl,
                                          .privileges = NeedsNoPrivileges,
                                          .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
