#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanReorderCommand : public PlanningCommand {
 public:
  PlanReorderCommand() : PlanningCommand("plan reorder", "Plan a new order of a table's columns") {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    AddTableOperand();
    options.Add({"--columns", "A,B,C", "Every column, in the order wanted", {kRequired, kCommaList, kInPlanHints}},
                reorder_.columns);
    options.Add({"--view-name", "NAME", "TABLE_reordered by default"}, reorder_.view_name);
    AddRewriteOptions("How to reorder; rewrite by default", {"view", "rewrite", "metadata"});
    AddColumnOptions();
  }

 protected:
  Result<Plan> MakePlan() override { return MakeReorderPlan(connection, request, reorder_, terminal); }

 private:
  ReorderRequest reorder_;
};

}  // namespace

std::unique_ptr<Command> MakePlanReorderCommand() { return std::make_unique<PlanReorderCommand>(); }

}  // namespace hivemend
