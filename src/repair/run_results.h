#pragma once

#include "repair/answer_change.h"
#include "repair/run.h"

namespace hivemend {

/// What one attempt of `apply` or `undo` came to.
struct RunReport {
  RunRecord run;
  bool dry_run = false;
  std::vector<TableResult> tables;
  std::vector<Finding> unexpected;  ///< What the check afterwards found, and the plan did not foresee.
  Strings advice;
  bool succeeded = false;  ///< All that was asked for is done, and recorded.

  std::uint64_t Changes() const;
  /// One line, for the journal.
  std::string Outcome() const;
};

/// What `purge` would delete, or did.
struct PurgeReport {
  bool dry_run = false;
  std::vector<Purge> purges;

  /// Of those that have this status.
  Tally TallyOf(std::string_view status) const;
};

/// What a plan did to a copy.
struct RehearsalReport {
  struct Reading {
    std::string table;
    std::string engine;
    AnswerChange change;
  };

  std::string directory;
  Tally copied;
  RunReport run;
  std::vector<Reading> readings;
  bool shows_cells = false;
  std::string metastore;  ///< These two reach the copy.
  Strings mappings;
};

/// All that the journal has of one run.
struct RunHistory {
  RunRecord run;
  Plan plan;
  JournalEntries entries;
  std::vector<RunRecord> undos;
  std::vector<PurgeRecord> purges;
  std::map<std::string, Json> sample_rows;  ///< By table, as RowBeforeAndAfter gives them, or in words why not.
};

}  // namespace hivemend
