#pragma once

#include "repair/run/run_context.h"

namespace hivemend {

/// A partition that is being rewritten, or the whole of a table that has none, as it is now.
struct WatchedPlace {
  std::string name;
  std::string location;
  std::shared_ptr<const State> storage;  ///< As it was before the run.
  bool is_later = false;                 ///< The plan did not know it.
  bool is_as_planned = false;
  Inventory files;      ///< Each suffix is a whole location.
  Strings by_products;  ///< Checksums and summaries, which would be wrong for the new files.
  std::string scratch;  ///< Where a job seems to be writing.
};

/// Those that the plan names and that are still there. If the table's columns change, also every later partition.
Result<std::vector<WatchedPlace>> SurveyRewrite(RunContext& context, const PlannedTable& table);

/// Lists a place's location afresh. `planned` is the listing that the plan saw.
Status ListPlace(const Resolver& resolver, std::string_view planned, WatchedPlace& place);

/// Refuses a table that is not as the plan found it, apart from its files and from partitions that have come or gone.
Status CheckRewrittenTable(const RunContext& context, const PlannedTable& table, const State& now, bool is_first);

/// What must hold once, before anything that readers see changes.
Status CheckBeforeCutover(RunContext& context, const PlannedTable& table, const std::vector<WatchedPlace>& places);

std::unexpected<Error> StopsCutover(std::string_view what);

}  // namespace hivemend
