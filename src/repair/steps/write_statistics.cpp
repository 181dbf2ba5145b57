// Stores the counts of rows, files and bytes that a rewrite has verified.

#include "repair/run/metastore_runner.h"

namespace hivemend {

const StepType step_type::kWriteStatistics{.name = "write-statistics",
                                           .writes = StepType::Writes::kMetastore,
                                           .mark = '~',
                                           .validate = HasItems,
                                           .simulate = LeavesDraftAlone,
                                           .to_hiveql = HasNoHiveQl,
                                           .privileges = NeedsNoPrivileges,
                                           .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
