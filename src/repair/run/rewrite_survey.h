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

/// What a run's journal says of the files of a rewrite, by their locations.
struct RewriteLedger {
  static RewriteLedger Of(const JournalEntries& entries);

  /// Whether the file that lies there is the one that the run put there.
  bool IsOurs(const InventoryItem& file) const;
  bool IsCopied(const InventoryItem& file) const;

  std::map<std::string, State> copies;    ///< That were verified.
  std::map<std::string, State> replaced;  ///< Likewise done.
};

}  // namespace hivemend
