#pragma once

#include <array>
#include <vector>

#include "model/finding.h"

namespace hivemend {

enum class AnswerShift : std::uint8_t { kStartsFailing, kValues, kRows, kCount, kStopsFailing };

constexpr std::string_view NameOf(AnswerShift shift) {
  return std::array{"starts-failing", "values", "rows", "count", "stops-failing"}.at(std::to_underlying(shift));
}

/// A table that one engine answers otherwise than the engine that it replaces.
struct UpgradeChange {
  std::string table;
  std::string from;
  std::string to;
  AnswerShift change = AnswerShift::kValues;
  std::string cause;    ///< A short name that tables share: a rule's, or such as "char-padding".
  std::string because;  ///< The same in words.
  std::string detail;   ///< What only this table shows.
  Strings columns;
  std::string setting;  ///< KEY=VALUE, with which the new engine gives the old answer.
  std::string advice;
  bool has_repair = false;
};

struct UpgradeUnknown {
  std::string table;
  std::string from;
  std::string to;
  std::string reason;
};

struct UpgradeReport {
  struct Side {
    Strings engines;
    Strings switches;
  };

  Side from;
  Side to;
  Strings untested_engines;
  std::uint64_t tables = 0;
  bool reads_every_row = false;
  std::vector<UpgradeChange> changes;  ///< Those with one cause are together, and the worst come first.
  std::vector<UpgradeUnknown> unknown;
  std::vector<Caveat> caveats;
};

}  // namespace hivemend
