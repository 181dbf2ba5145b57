// Changes a table's own columns, parameters, location or name.

#include "repair/proof/draft.h"
#include "repair/run/metastore_runner.h"
#include "repair/steps/alter_hiveql.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

void SimulateAlterTable(Draft& draft, const PlanStep& step, Direction direction) {
  Renames renames;
  for (const auto& [from, to] : step.renames)
    renames.insert(direction == Direction::kForward ? std::pair(from, to) : std::pair(to, from));
  for (const Change& change : step.changes) {
    const std::string before = ColumnsField(draft.table().storage->columns->records);
    Restate(draft.subject().table, change.AppliedTo(StateOf(draft.table()), direction));
    if (before != ColumnsField(draft.table().storage->columns->records)) ApplyRenames(draft.subject(), renames);
  }
}

}  // namespace

const StepType step_type::kAlterTable{.name = "alter-table",
                                      .writes = StepType::Writes::kMetastore,
                                      .mark = '~',
                                      .validate = HasItems,
                                      .simulate = SimulateAlterTable,
                                      .to_hiveql = AlterStatements,
                                      .privileges = NeedsNoPrivileges,
                                      .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
