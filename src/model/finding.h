#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "model/source_place.h"

namespace hivemend {

enum class Severity : std::uint8_t { kNote, kWarning, kError };

/// What a fault does to an engine's answer. An engine with several shows the last, since a failure hides the rest.
enum class Effect : std::uint8_t { kNulls, kMissingRows, kExtraRows, kWrongValues, kFails };

std::string_view NameOf(Severity severity);
std::string_view NameOf(Effect effect);
std::optional<Severity> SeverityNamed(std::string_view name);
std::optional<Effect> EffectNamed(std::string_view name);

/// Something that reads a table.
struct Consumer {
  std::string kind;  ///< view, script or declared.
  std::string name;  ///< The view, the table that the script fills, or the declared name.
  std::string engine;
  std::string through;  ///< The view by way of which it reads the table.
  SourcePlace place;
};

/// A table that a script has filled from misread columns.
struct Backfill {
  std::string table;
  std::string source;
  bool by_star = false;
  SourcePlace place;
};

/// Partitions that follow each other, with numbers in their names in numeric order.
struct PartitionRange {
  std::string first;
  std::string last;
  std::uint32_t start = 0;  ///< The place of the first among all of the table's.
  std::uint32_t count = 0;
};

struct Finding {
  static constexpr std::size_t kMaxPartitionsNamed = 100;

  std::string id;
  std::string rule;
  Severity severity = Severity::kNote;
  std::string table;  ///< Empty for an orphan.
  Strings partitions;
  std::uint64_t partition_count = 0;
  std::string path;
  Strings columns;
  std::map<std::string, Effect> engines;
  std::map<std::string, std::string> engine_details;  ///< What each of those engines does.
  std::string message;
  Json evidence = Json::Object();
  std::string next_step;
  std::string command;  ///< The hivemend command that shows more.
  std::string cause;    ///< Tells apart the findings of one rule on one table. Part of the id, so it must not drift.

  std::vector<Consumer> consumers;
  std::vector<Backfill> backfill;  ///< Each after those that feed it.
  std::string source_table;        ///< The one that it was filled from, if the fault came with the rows.
  SourcePlace place;               ///< Of the SQL that causes it.
  std::string alternative;         ///< SQL to write in its place.
  std::vector<Edit> fix;
  std::vector<PartitionRange> ranges;  ///< All of its partitions, but only for the HTML report.

  void RaiseTo(Severity at_least) { severity = std::max(severity, at_least); }
};

/// Something that could not be looked at. It says nothing about whether that thing is sound.
struct NotChecked {
  std::string table;
  std::string path;
  std::string reason;
  SourcePlace place;
};

/// A limit of a whole run that no retry would lift, so that it does not make the run incomplete.
struct Caveat {
  std::string rule;  ///< Empty when it bears on all.
  std::string reason;
  bool whole_rule = false;  ///< The rule could find nothing at all.
};

/// Adds the file, line and column, if there are any.
Json WithPlace(Json json, const SourcePlace& place);
/// As reports and plans both hold them.
Json ToJson(const std::vector<Consumer>& consumers);

}  // namespace hivemend
