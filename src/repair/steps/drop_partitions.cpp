// Unregisters partitions, and leaves their directories alone.

#include "catalog/back_end.h"
#include "repair/proof/draft.h"
#include "repair/run/metastore_runner.h"
#include "repair/steps/hiveql.h"

namespace hivemend {
namespace {

/// Going back does not bring them back: they had no files.
void SimulateDropPartitions(Draft& draft, const PlanStep& step, Direction direction) {
  if (direction == Direction::kForward) draft.DropPartitionsOf(step);
}

Result<HiveQl> DropPartitionsHiveQl(const PlanStep& step, const HiveQlTarget& target) {
  HiveQl sql{.statements = DropPartitionStatements(target, step)};
  for (const Change& change : step.changes)
    sql.rollback.push_back(AddPartitionStatement(target, change.items.at(0), change.before));
  return sql;
}

Strings PrivilegesToDropPartitions(const BackEnd& back_end) {
  return back_end.privileges(CatalogWrite::kAddOrDropPartitions);
}

/// The journal keeps all that an undo needs to add them again.
Result<std::unique_ptr<StepRunner>> MakeDropPartitionsRunner(RunContext& context) {
  return std::make_unique<MetastoreRunner>(context, Extent{.whole = true});
}

}  // namespace

const StepType step_type::kDropPartitions{.name = "drop-partitions",
                                          .writes = StepType::Writes::kMetastore,
                                          .mark = '-',
                                          .validate = HasItems,
                                          .simulate = SimulateDropPartitions,
                                          .to_hiveql = DropPartitionsHiveQl,
                                          .privileges = PrivilegesToDropPartitions,
                                          .make_runner = MakeDropPartitionsRunner};

}  // namespace hivemend
