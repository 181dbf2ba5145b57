#include "repair/plan/column_steps.h"
#include "repair/plan/repairs.h"
#include "rules/causes.h"

namespace hivemend {
namespace {

Status ProposeRemoval(TablePlanner& planner, const Finding& finding) {
  HM_TRY(CheckColumnsAreOurs(planner));
  const Table& table = planner.draft.table();
  Table after = table;
  StorageDescriptor storage = *table.storage;
  Parameters& parameters = finding.cause == cause::kTableParameter ? after.parameters : storage.serde_parameters;
  parameters.erase("columns");
  parameters.erase("columns.types");
  after.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  return planner.Propose({TableStep(
      table, after, finding.rule, fmt::format("remove the second column list from the {} parameters", finding.cause),
      Proved("every engine then uses the table's columns, and reads each file at least as well as now"))});
}

}  // namespace

void RepairColumnsProperty(TablePlanner& planner) {
  for (const Finding* finding : planner.Wanted("columns-property-conflict")) {
    const Status taken = planner.Remains(*finding) ? ProposeRemoval(planner, *finding) : Status();
    if (!taken) planner.Decline(finding->rule, taken.error().message);
  }
}

}  // namespace hivemend
