#include "base/wording.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

Status CheckHasColumns(const Table& table, const Strings& names) {
  for (const std::string& name : names) {
    if (!table.columns().empty() && !FindField(table.columns(), name) && !FindField(table.keys(), name))
      return Invalid("{}: {}", table.FullName(), NoSuch("column", name, NamesOf(table.columns())));
  }
  return {};
}

}  // namespace

Status Alter(Execution& run, SimulatedTable& subject, const Constraint& constraint) {
  if (run.runner.IsSpark() && !IsOfTableFormat(KindOf(subject.table)))
    return Invalid("it has no constraints on such a table");
  HM_TRY(CheckHasColumns(subject.table, constraint.columns));
  if (constraint.parent) {
    HM_ASSIGN(const SimulatedTable* const parent, run.simulated.Open(constraint.parent->FullName()));
    HM_TRY(CheckHasColumns(parent->table, constraint.parent_columns));
  }
  if (constraint.is_primary_key && std::ranges::any_of(subject.constraints, &Constraint::is_primary_key))
    return Invalid("the table has a primary key");
  subject.constraints.push_back(constraint);
  return {};
}

Status Alter(Execution& /*run*/, SimulatedTable& subject, const DropConstraint& drop) {
  // The constraints that the metastore holds are not read.
  if (std::erase_if(subject.constraints, [&](const Constraint& each) { return each.name == drop.name; }) > 0 ||
      subject.stored)
    return {};
  return Invalid("the table has no constraint {}", drop.name);
}

}  // namespace hivemend
