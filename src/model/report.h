#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "model/overview.h"
#include "model/table.h"

namespace hivemend {

/// What earlier findings have become, when a baseline is given.
struct BaselineOutcome {
  std::vector<Finding> unchanged;
  std::vector<Finding> not_rechecked;
  std::vector<Finding> fixed;
};

/// A finding, or with no rule a line of `not_checked`, that the configuration sets aside.
struct Ignored {
  std::string rule;
  std::string table;
  std::string path;
  std::string message;
  std::string reason;
  bool is_note = false;
};

/// What only a preview has to tell.
struct PreviewOutcome {
  std::uint64_t statements = 0;
  std::string runner;  ///< Empty when there was no metastore, and the text was only linted.
  std::vector<Finding> fixed;
  Json tables = Json::Object();  ///< Those that the scripts changed, as they would be left.
};

struct Report {
  Strings engines;
  bool engines_assumed = false;
  Strings untested_engines;
  Strings switches;
  std::map<std::string, std::string> setting_sources;
  std::string depth;
  std::size_t sample = 0;
  Strings not_looked_at;  ///< By the user's choice.
  std::uint64_t tables = 0;
  std::uint64_t partitions = 0;
  std::uint64_t files = 0;
  std::uint64_t files_read = 0;               ///< Judged by their footers or first lines, now or from the cache.
  std::uint64_t directories_skipped = 0;      ///< By --changed-only.
  std::map<std::string, Strings> recognised;  ///< By kind, the tables whose files are not plain, and were not bound.
  std::vector<Finding> findings;
  std::vector<NotChecked> not_checked;
  std::vector<Caveat> caveats;
  std::vector<Ignored> ignored;
  std::optional<BaselineOutcome> baseline;
  std::optional<PreviewOutcome> preview;
  Json shard;  ///< Null unless it is one shard's.
  // A preview has none of these.
  std::vector<TableSummary> table_summaries;
  std::optional<Overview> overview;
  std::map<std::string, RepairOutlook> outlooks;  ///< By the ids of some findings.
  Strings only_rules;
  Strings skipped_rules;
  Strings only_teams;

  std::uint64_t CountOf(Severity severity) const;
};

/// What only the HTML report shows.
struct PageDetails {
  std::map<std::string, std::string> pictures;  ///< By table; JSON, as PictureOf gives it.
  std::vector<Database> databases;
};

}  // namespace hivemend
