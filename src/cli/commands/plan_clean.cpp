#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanCleanCommand : public PlanningCommand {
 public:
  PlanCleanCommand()
      : PlanningCommand("plan clean", "Plan the move of orphaned directories into a quarantine",
                        {Uses::kMetastore, Uses::kFiles, Uses::kReport}) {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    options.Add({"--root",
                 "PREFIX",
                 "Where to look; you confirm that no other metastore owns data there; repeatable",
                 {kRequired}},
                clean_.roots);
    options.Add({"--older-than", "SPAN", "Skip directories written within this time; 3d by default"},
                Target::SpanIn(clean_.older_than));
    options.Add({.names = "--also-metastore",
                 .shape = "WHERE",
                 .help = "Another metastore that owns data there, written as for -m; repeatable",
                 .traits = {kInFile, kPath},
                 .endings = {".sql", ".gz"}},
                clean_.other_metastores);
    options.Add({"--thrift-sees-all", "", "You confirm that Thrift hides no table from this user"},
                clean_.sees_all_tables);
    options.Add({"--glue-sees-all", "", "You confirm that Lake Formation hides no table from this user"},
                clean_.sees_all_tables);
    AddQuarantineOption();
  }

 protected:
  Result<Plan> MakePlan() override { return MakeCleanPlan(connection, request, clean_, terminal); }

 private:
  CleanRequest clean_;
};

}  // namespace

std::unique_ptr<Command> MakePlanCleanCommand() { return std::make_unique<PlanCleanCommand>(); }

}  // namespace hivemend
