#pragma once

#include <functional>
#include <memory>

#include "cli/arguments.h"
#include "report/page.h"
#include "rules/table_case.h"
#include "scan/table_scan.h"

namespace hivemend {

/// What the commands that look at a warehouse all start from.
struct Session {
  static Result<Session> Open(const Arguments& arguments);

  /// Refuses a `--partition` filter that selects nothing in these tables, with the nearest key or name.
  Status CheckFilter(const std::vector<const TableOutline*>& tables) const;

  std::unique_ptr<Warehouse> warehouse;
  ScanOptions scan;
  RuleOptions rules;
  std::map<std::string, std::string> switch_sources;
  std::vector<Caveat> caveats;
  int jobs = 1;
};

}  // namespace hivemend
