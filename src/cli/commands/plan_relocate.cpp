#include "cli/planning_command.h"

namespace hivemend {
namespace {

class PlanRelocateCommand : public PlanningCommand {
 public:
  PlanRelocateCommand()
      : PlanningCommand("plan relocate", "Plan a new prefix for the metastore's locations, once the data is there",
                        {Uses::kMetastore, Uses::kFiles, Uses::kReport}) {
    using enum Trait;
    for (const char* each : {"partition", "quiet-for"}) options.At(each).Drop(kInFile);
    for (const char* each : {"emit", "quiet-for"}) options.At(each).spec.traits.push_back(kHidden);
    options.Add({"old", "", "The old prefix, such as hdfs://namenode1:8020", {kRequired}}, change_.from);
    options.Add({"new", "", "The new one", {kRequired}}, change_.to);
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
  }

 protected:
  Result<Plan> MakePlan() override { return MakeRelocationPlan(connection, request, change_, terminal); }

 private:
  PrefixChange change_;
};

}  // namespace

std::unique_ptr<Command> MakePlanRelocateCommand() { return std::make_unique<PlanRelocateCommand>(); }

}  // namespace hivemend
