#pragma once

#include "model/report.h"
#include "rules/registry.h"
#include "site/settings.h"
#include "sql/lineage.h"
#include "sql/parsed_script.h"
#include "whatif/warehouse_view.h"

namespace hivemend {

struct PreviewSetup {
  const WarehouseView* warehouse_view = nullptr;  ///< Without them the text is only linted.
  Rules rules;
  std::function<RuleOptions(const std::string&)> options_for;  ///< By table.
  Settings site;
  std::string runner;  ///< For scripts that name no engine. May be empty when linting.
  std::map<SqlClient, std::string> runners_of_clients;
  bool has_metastore = true;  ///< Otherwise the warehouse is empty, and the scripts may lie in any order.
  bool reads_files = false;   ///< Otherwise a directory that was not looked at is a caveat, and no failure.
  bool show_tables = false;
};

/// Refuses an engine that does not run HiveQL or Spark SQL.
Status CheckRunner(const std::string& engine);

/// Runs the scripts in order on one copy of the warehouse, each in a session of its own, and adds to the report what
/// gets worse. The lineage takes in the views that they make.
PreviewOutcome Preview(const PreviewSetup& setup, const std::vector<ParsedScript>& scripts, Lineage& lineage,
                       Report& report);

}  // namespace hivemend
