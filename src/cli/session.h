#pragma once

#include <functional>
#include <memory>

#include "cli/arguments.h"
#include "cli/site_files.h"
#include "report/page.h"
#include "rules/table_case.h"
#include "scan/table_scan.h"
#include "sql/lineage.h"

namespace hivemend {

/// What the commands that look at a warehouse all start from.
struct Session {
  static Result<Session> Open(const Arguments& arguments);
  /// For scripts that name these tables. It has no warehouse when no metastore is named or configured.
  static Result<Session> OpenForScripts(const Arguments& arguments, const Strings& names);

  /// `rules`, with the engines of the table's consumers too.
  RuleOptions RulesFor(const std::string& table) const;

  /// Refuses a `--partition` filter that selects nothing in these tables, with the nearest key or name.
  Status CheckFilter(const std::vector<const TableOutline*>& tables) const;

  std::unique_ptr<Warehouse> warehouse;
  ScanOptions scan;
  RuleOptions rules;
  std::map<std::string, std::string> switch_sources;
  std::vector<Caveat> caveats;
  SiteFiles site;
  Lineage lineage;
  Engines consumer_engines;  ///< Those that only some tables are read with.
  int jobs = 1;
};

}  // namespace hivemend
