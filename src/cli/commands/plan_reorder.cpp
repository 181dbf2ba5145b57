#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanReorderCommand : public PlanningCommand {
 public:
  PlanReorderCommand() : PlanningCommand("plan reorder", "Plan a new order of a table's columns") {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    AddTableOperand();
    options.Add({"--columns", "A,B,C", "Every column, in the order wanted", {kCommaList, kInPlanHints}},
                reorder_.columns);
    options.Add({"--move", "A,B", "Instead of --columns: only the columns to move", {kCommaList, kInPlanHints}},
                reorder_.moved);
    options.Add({"--after", "COLUMN", "The column that --move puts them after", {kInPlanHints}}, reorder_.after);
    options.Add({"--first", "", "--move puts them before all others", {kInPlanHints}}, reorder_.is_first);
    options.Add({"--view-name", "NAME", "TABLE_reordered by default"}, reorder_.view_name);
    AddRewriteOptions("How to reorder; rewrite by default", {"view", "rewrite", "metadata"});
    options.Add({"--compact", "", "Merge small files in the same pass", {kInPlanHints}}, request.compacts);
    AddTargetSizeOption();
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
