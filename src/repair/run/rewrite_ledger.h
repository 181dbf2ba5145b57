#pragma once

#include "repair/run/rewrite_survey.h"

namespace hivemend {

/// What a run's journal says of the files of a rewrite, by their old locations.
struct RewriteLedger {
  /// Of the copies that steps of this type made.
  static RewriteLedger Of(const JournalEntries& entries, const StepType& copying = step_type::kRewriteFiles);
  static Result<RewriteLedger> Read(const RunContext& context, const PlannedTable& table);

  /// The SourceMark of each file that one copy was made of, by location.
  Parameters SourcesOf(const std::string& location) const;
  /// Whether the file that lies there is the one that the run put there.
  bool IsOurs(const InventoryItem& file) const;
  bool IsCopied(const InventoryItem& file) const { return Lookup(sources, file.suffix) == SourceMark(file); }
  /// A partition's state with the counts of these files, given by their old locations and their new sizes. The rows
  /// stay as they are unless every copy's are known.
  State Recounted(State state, const Inventory& files) const;

  std::map<std::string, State> copies;    ///< That were verified.
  Parameters sources;                     ///< Of all those.
  std::map<std::string, State> replaced;  ///< That have gone into quarantine.
};

bool MakesCopies(const StepType* type);
bool ReplacesFiles(const StepType* type);

}  // namespace hivemend
