#include "cli/planning_command.h"

namespace hivemend {
namespace {

class PlanCompactCommand : public PlanningCommand {
 public:
  PlanCompactCommand() : PlanningCommand("plan compact", "Plan the merging of small files") {
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
    options.At("quiet-for").spec.help = "Skip partitions written within this span; 1h by default";
    options.At("emit").spec.traits.push_back(Trait::kHidden);
    AddTargetSizeOption();
    AddQuarantineOption();
  }

 protected:
  Result<Plan> MakePlan() override { return MakeCompactionPlan(connection, request, terminal); }
};

}  // namespace

std::unique_ptr<Command> MakePlanCompactCommand() { return std::make_unique<PlanCompactCommand>(); }

}  // namespace hivemend
