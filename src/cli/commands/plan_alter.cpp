#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanAlterCommand : public PlanningCommand {
 public:
  PlanAlterCommand() : PlanningCommand("plan alter", "Plan ADD, CHANGE or REPLACE COLUMNS, cascaded in batches") {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    options.Add({.names = "files",
                 .help = "Scripts that hold only such statements",
                 .traits = {kPath},
                 .endings = kScriptEndings},
                sources_.files);
    options.Add({"-e,--execute", "SQL", "An ALTER TABLE statement; repeatable"}, sources_.statements);
    AddColumnOptions();
  }

 protected:
  Result<Plan> MakePlan() override { return MakeAlterPlan(connection, request, sources_, terminal); }

 private:
  ScriptSources sources_;
};

}  // namespace

std::unique_ptr<Command> MakePlanAlterCommand() { return std::make_unique<PlanAlterCommand>(); }

}  // namespace hivemend
