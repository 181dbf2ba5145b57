// Makes a table an Iceberg table, in one write to the metastore.

#include "repair/run/metastore_runner.h"

namespace hivemend {
namespace {

class SwitchFormatRunner : public MetastoreRunner {
 public:
  explicit SwitchFormatRunner(const RunContext& context) : MetastoreRunner(context, {.with_output_format = true}) {}

  /// The snapshot of a trimmed dump has no place for an output format.
  Result<State> TargetState(const Change& change, const State& now) const override {
    Change fitted = change;
    if (Lookup(now, state::kOutputFormat).empty()) fitted.after.erase(state::kOutputFormat);
    return MetastoreRunner::TargetState(fitted, now);
  }
};

Result<std::unique_ptr<StepRunner>> MakeSwitchFormatRunner(RunContext& context) {
  return std::make_unique<SwitchFormatRunner>(context);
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
