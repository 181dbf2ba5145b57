#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanRenameCommand : public PlanningCommand {
 public:
  PlanRenameCommand()
      : PlanningCommand("plan rename", "Plan a table's new name, with its directory, `path` and partitions") {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    AddTableOperand();
    options.Add({"new", "", "DB.NEW", {kRequired}}, new_name_);
  }

 protected:
  Result<Plan> MakePlan() override { return MakeRenamePlan(connection, request, new_name_, terminal); }

 private:
  std::string new_name_;
};

}  // namespace

std::unique_ptr<Command> MakePlanRenameCommand() { return std::make_unique<PlanRenameCommand>(); }

}  // namespace hivemend
