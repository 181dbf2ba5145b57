#pragma once

#include <array>
#include <map>
#include <vector>

#include "model/finding.h"
#include "model/table_kind.h"

namespace hivemend {

enum class TableState : std::uint8_t { kWrong, kFailing, kAtRisk, kHealthy, kNotJudged };

inline constexpr std::array<std::string_view, 5> kTableStateNames{"wrong", "failing", "at_risk", "healthy",
                                                                  "not_judged"};

constexpr std::string_view NameOf(TableState state) { return kTableStateNames.at(std::to_underlying(state)); }

/// Of a table that has this finding and no other.
TableState StateBy(const Finding& finding);

/// Why a table with no warning or error cannot be called healthy.
enum class Unjudged : std::uint8_t { kNo, kKind, kUnread, kDepth, kHidden };

/// What a report keeps of every table that was checked.
struct TableSummary {
  std::string name;
  std::string owner;
  std::string team;
  TableKind kind = TableKind::kPlain;
  std::uint64_t partitions = 0;
  std::uint64_t files = 0;
  std::uint64_t files_read = 0;
  std::uint64_t bytes = 0;
  std::int64_t written_at = 0;
  bool has_unreported_alarm = false;  ///< Under a rule that was left out.
  TableState state = TableState::kNotJudged;
  Unjudged unjudged = Unjudged::kNo;
};

/// Of a warehouse, a database or a team.
struct StateCounts {
  std::array<std::uint64_t, kTableStateNames.size()> tables{};
  // Warnings and errors, against a baseline.
  std::uint64_t fresh = 0;
  std::uint64_t still_there = 0;
  std::uint64_t fixed = 0;

  std::uint64_t operator[](TableState state) const { return tables.at(std::to_underlying(state)); }
};

/// What `plan repair` would make of a finding.
struct RepairOutlook {
  enum class Kind : std::uint8_t { kUnplanned, kReady, kDecision, kNone };

  Kind kind = Kind::kUnplanned;
  std::string reason;  ///< What is to be decided, or why there is no repair.
  std::string flag;
  Strings answers;  ///< The options that give each possible decision. Empty where only a whole plan can spell them.
  bool is_from_sample = false;
  bool needs_offline = false;
};

constexpr std::string_view NameOf(RepairOutlook::Kind kind) {
  return std::array{"unplanned", "ready", "decision", "none"}.at(std::to_underlying(kind));
}

/// One decision: the findings of a table, or those with one cause.
struct Priority {
  Finding lead;  ///< The one that matters most.
  Strings tables;
  Strings findings;  ///< Their ids.
  Strings teams;
  TableState state = TableState::kAtRisk;
  std::size_t tables_with_cause = 1;  ///< The other tables were filled from these.
  std::uint64_t consumers = 0;
  std::uint64_t bytes = 0;
  std::int64_t written_at = 0;
};

/// How bad it is, what to do first, and who should do it.
struct Overview {
  static constexpr std::size_t kMaxPriorities = 10;

  StateCounts all;
  std::map<std::string, StateCounts> databases;
  std::map<std::string, StateCounts> teams;  ///< Empty unless teams are configured.
  std::vector<Priority> priorities;
  std::size_t more_priorities = 0;
};

/// A [[team]] of hivemend.toml.
struct Team {
  std::string name;
  Strings tables;
};

/// That of the tables which no pattern or parameter gives one.
inline constexpr const char* kNoTeam = "(no team)";

}  // namespace hivemend
