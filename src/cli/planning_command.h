#pragma once

#include "cli/command.h"
#include "operations/plan.h"

namespace hivemend {

/// What the `plan` commands share: options, and the saving and showing of a plan.
class PlanningCommand : public Command {
 public:
  Result<ExitCode> Run() final;

 protected:
  PlanningCommand(std::string its_name, std::string its_help,
                  const std::vector<Uses>& uses = {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport,
                                                   Uses::kScan, Uses::kSql});

  virtual Result<Plan> MakePlan() = 0;

  /// For a plan that may change columns.
  void AddColumnOptions();
  /// For one that may rewrite files. `ways` are the values of --via.
  void AddRewriteOptions(const std::string& about_via, Strings ways);
  void AddRenamedOption();
  void AddQuarantineOption();
  void AddTargetSizeOption();

  PlanRequest request;

 private:
  void WriteHowToApply(Page& page, const Plan& plan) const;
  Status SaveAndShow(Plan& plan) const;
};

}  // namespace hivemend
