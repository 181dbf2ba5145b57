#include "cli/planning_command.h"

namespace hivemend {
namespace {

class PlanMigrateCommand : public PlanningCommand {
 public:
  PlanMigrateCommand()
      : PlanningCommand("plan migrate", "Say which tables can become Iceberg tables in place, and plan that") {
    using enum Trait;
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
    options.Add({"--to", "", "The table format", {kInPlanHints}, {"iceberg"}},
                Target::Choice([this](const std::string& format) { format_ = format; }));
    options.At("format").spec.choices = {"text", "json", "html"};
    options.At("emit").spec.traits.push_back(kHidden);
    options.Add({"--drop-buckets", "", "Migrate bucketed tables too, without their buckets", {kInPlanHints}},
                request.drops_buckets);
    options.Add({"--cut-nanoseconds",
                 "",
                 "Migrate tables whose timestamps are finer than Iceberg's microseconds",
                 {kInPlanHints}},
                request.cuts_nanoseconds);
    AddRenamedOption();
  }

 protected:
  Result<Plan> MakePlan() override {
    if (format_.empty()) return Invalid("name the table format: --to iceberg");
    return MakeMigrationPlan(connection, request, terminal);
  }

 private:
  std::string format_;
};

}  // namespace

std::unique_ptr<Command> MakePlanMigrateCommand() { return std::make_unique<PlanMigrateCommand>(); }

}  // namespace hivemend
