#pragma once

#include "model/report.h"
#include "operations/session.h"
#include "rules/registry.h"
#include "scan/packing.h"

namespace hivemend {

struct CheckScope {
  std::vector<const TableOutline*> tables;
  Rules rules;
  bool whole_warehouse = false;  ///< Only then are orphans and debris looked for.
};

/// Scans the tables in parallel and runs the rules on each, keeping only its findings. What shards have done is not
/// done again. `details` may be null.
Report CheckTables(const Session& session, const CheckScope& scope, ShardResults earlier, PageDetails* details);

void AddOutcomes(std::vector<TableOutcome> outcomes, Report& report);
void NoteSkippedDirectories(std::uint64_t count, Report& report);

/// A report with no findings yet, that names the engines.
Report EmptyReport(const Session& session);

}  // namespace hivemend
