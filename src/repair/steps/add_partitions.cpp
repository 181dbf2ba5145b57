// Registers directories as partitions.

#include "catalog/back_end.h"
#include "repair/proof/draft.h"
#include "repair/run/metastore_runner.h"
#include "repair/steps/hiveql.h"

namespace hivemend {
namespace {

void SimulateAddPartitions(Draft& draft, const PlanStep& step, Direction direction) {
  if (direction == Direction::kBack) return draft.DropPartitionsOf(step);
  for (const Change& change : step.changes) {
    for (const std::string& name : change.items) {
      if (draft.subject().FindPartition(name) == nullptr)
        draft.subject().AddPartition(
            {name, std::string(Lookup(change.after, state::kLocation)), draft.table().storage});
    }
  }
}

Result<HiveQl> AddPartitionsHiveQl(const PlanStep& step, const HiveQlTarget& target) {
  HiveQl sql{.rollback = DropPartitionStatements(target, step)};
  for (const Change& change : step.changes)
    sql.statements.push_back(AddPartitionStatement(target, change.items.at(0), change.after));
  return sql;
}

Strings PrivilegesToAddPartitions(const BackEnd& back_end) {
  return back_end.privileges(CatalogWrite::kAddOrDropPartitions);
}

}  // namespace

const StepType step_type::kAddPartitions{.name = "add-partitions",
                                         .writes = StepType::Writes::kMetastore,
                                         .mark = '+',
                                         .validate = HasItems,
                                         .simulate = SimulateAddPartitions,
                                         .to_hiveql = AddPartitionsHiveQl,
                                         .privileges = PrivilegesToAddPartitions,
                                         .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
