#include "repair/steps/step_type.h"

#include <algorithm>

#include "catalog/back_end.h"
#include "repair/steps/hiveql.h"

namespace hivemend {

Result<const StepType*> FindStepType(std::string_view name) {
#define HM_ADDRESS_OF_STEP_TYPE(each) &step_type::each,
  for (const StepType* type : {HM_EACH_STEP_TYPE(HM_ADDRESS_OF_STEP_TYPE)}) {
    if (type->name == name) return type;
  }
  return Unsupported("this hivemend has no steps of the kind '{}'; upgrade it", name);
}

Status HasItems(const Plan& /*plan*/, const PlanStep& step) {
  const bool has_all = !step.changes.empty() && std::ranges::none_of(step.changes, &Strings::empty, &Change::items);
  return has_all ? Status() : Invalid("it changes nothing");
}

Status IsOfRelocation(const Plan& plan, const PlanStep& step) {
  return plan.relocation ? HasItems(plan, step) : Invalid("its plan has no relocation");
}

Status IsOfRewrite(const Plan& plan, const PlanStep& step) {
  return plan.RewriteOf(step.table) != nullptr ? HasItems(plan, step) : Invalid("its table has no rewrite");
}

void LeavesDraftAlone(Draft& /*draft*/, const PlanStep& /*step*/, Direction /*direction*/) {}

Result<HiveQl> HasNoHiveQl(const PlanStep& step, const HiveQlTarget& /*target*/) {
  return Unsupported("HiveQL has no statement for a step of the kind {}", step.type->name);
}

Strings NeedsNoPrivileges(const BackEnd& /*back_end*/) { return {}; }

Strings PrivilegesToCopy(const BackEnd& /*back_end*/) {
  return {"own the files, or be a superuser, to give their copies the same owner"};
}

Strings PrivilegesToMove(const BackEnd& /*back_end*/) {
  return {"read the whole metastore",
          "write to the parent directories of each source and target; on S3, get, put and delete objects, and read "
          "their ACLs and tags"};
}

Strings PrivilegesFor(const Plan& plan) {
  const BackEnd* back_end = BackEndOf(plan.metastore);
  if (plan.steps.empty() || back_end == nullptr) return {};
  Strings privileges{"list and read the tables' directories"};
  if (!plan.is_cleanup) privileges.append_range(back_end->privileges(CatalogWrite::kAlter));
  for (const PlanStep& step : plan.steps) {
    for (const std::string& privilege : step.type->privileges(*back_end)) AddOnce(privileges, privilege);
  }
  return privileges;
}

}  // namespace hivemend
