#include "cli/planning_command.h"

namespace hivemend {

namespace {

class PlanRepairCommand : public PlanningCommand {
 public:
  PlanRepairCommand() : PlanningCommand("plan repair", "Plan the repair of what `check` finds") {
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
    options.At("since").Drop(Trait::kHidden);
    AddRuleOptions({});
    options.At("rule").Drop(Trait::kInFile);  // What a nightly check looks at is no request to repair it.
    options.Add({"--notes", "", "Also repair what does no harm today, as for a table named in full"},
                request.repairs_notes);
    options.Add({"--keep",
                 "",
                 "Whose files to keep, of one table whose Spark `path` and LOCATION both hold data",
                 {},
                 {"location", "path", "both"}},
                request.keep);
    options.Add({"--fill", "COLUMN=VALUE", "What one table's lost ORC decimals become: a number, or NULL; repeatable"},
                request.fills);
    options.Add(
        {"--null-unplaced", "", "A stripe whose surviving decimals cannot be matched to their rows becomes NULL"},
        request.nulls_unplaced);
    AddColumnOptions();
    AddRewriteOptions("Rewrite no file, or rewrite the files in place of changing the table's column order",
                      {"metadata", "rewrite"});
  }

 protected:
  Result<Plan> MakePlan() override { return MakeRepairPlan(connection, request, terminal); }
};

}  // namespace

std::unique_ptr<Command> MakePlanRepairCommand() { return std::make_unique<PlanRepairCommand>(); }

}  // namespace hivemend
