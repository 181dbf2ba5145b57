// Makes a table an Iceberg table, in one write to the metastore.

#include "repair/run/metastore_runner.h"

namespace hivemend {
namespace {

Result<std::unique_ptr<StepRunner>> MakeSwitchFormatRunner(RunContext& context) {
  return std::make_unique<MetastoreRunner>(context, Extent{.with_output_format = true});
}

}  // namespace

const StepType step_type::kSwitchFormat{.name = "switch-format",
                                        .writes = StepType::Writes::kMetastore,
                                        .mark = '~',
                                        .validate = HasItems,
                                        .simulate = LeavesDraftAlone,
                                        .to_hiveql = HasNoHiveQl,
                                        .privileges = NeedsNoPrivileges,
                                        .make_runner = MakeSwitchFormatRunner};

}  // namespace hivemend
