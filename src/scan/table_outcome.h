#pragma once

#include "model/finding.h"
#include "model/table_kind.h"

namespace hivemend {

/// What is kept of one table once its facts have been judged.
struct TableOutcome {
  std::string table;
  bool in_scope = true;
  TableKind kind = TableKind::kPlain;
  std::uint64_t partitions = 0;
  std::uint64_t files = 0;
  std::uint64_t files_read = 0;
  std::vector<Finding> findings;
  std::vector<NotChecked> not_checked;
  Strings link_targets;
  std::string owner;
  std::uint64_t bytes = 0;
  std::int64_t written_at = 0;
  bool has_unreported_alarm = false;
  std::string picture;                 ///< For the HTML report.
  std::int64_t strays_written_at = 0;  ///< Of the newest file that no partition reaches.
};

}  // namespace hivemend
