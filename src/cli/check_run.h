#pragma once

#include "cli/session.h"
#include "model/report.h"
#include "rules/registry.h"

namespace hivemend {

struct CheckScope {
  std::vector<const TableOutline*> tables;
  Rules rules;
  bool whole_warehouse = false;  ///< Only then are orphans and debris looked for.
};

/// Scans the tables in parallel and runs the rules on each, keeping only its findings.
Report RunCheck(const Session& session, const CheckScope& scope);

/// A report with no findings yet, that names the engines.
Report EmptyReport(const Session& session);

}  // namespace hivemend
