// Changes the columns, the serde or the location of partitions.

#include "repair/proof/draft.h"
#include "repair/run/metastore_runner.h"
#include "repair/steps/alter_hiveql.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

void SimulateAlterPartitions(Draft& draft, const PlanStep& step, Direction direction) {
  for (const Change& change : step.changes) {
    std::vector<Partition*> partitions;
    for (const std::string& name : change.items) {
      if (Partition* partition = draft.subject().FindPartition(name)) partitions.push_back(partition);
    }
    if (change.after.contains(state::kLocation)) {
      for (Partition* partition : partitions)
        partition->location = change.AppliedTo({}, direction).at(state::kLocation);
      continue;
    }
    std::ignore = ChangeStorages(partitions, [&](StorageDescriptor& storage) {
      Restate(storage, change.AppliedTo(StateOf(storage), direction));
      return Status();
    });
  }
}

Result<std::unique_ptr<StepRunner>> MakeAlterPartitionsRunner(RunContext& context) {
  return std::make_unique<MetastoreRunner>(context, Extent{.spares_parameters = true});
}

}  // namespace

const StepType step_type::kAlterPartitions{.name = "alter-partitions",
                                           .writes = StepType::Writes::kMetastore,
                                           .mark = '~',
                                           .validate = HasItems,
                                           .simulate = SimulateAlterPartitions,
                                           .to_hiveql = AlterStatements,
                                           .privileges = NeedsNoPrivileges,
                                           .make_runner = MakeAlterPartitionsRunner};

}  // namespace hivemend
