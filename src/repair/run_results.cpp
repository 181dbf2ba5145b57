#include "repair/run_results.h"

#include "base/wording.h"

namespace hivemend {

std::uint64_t RunReport::Changes() const {
  std::uint64_t changes = 0;
  for (const TableResult& table : tables) changes += table.changes;
  return changes;
}

std::string RunReport::Outcome() const {
  Strings parts{Count(Changes(), "change")};
  for (const TableResult& table : tables) {
    if (!table.messages.empty())
      parts.push_back(fmt::format("{} {}: {}", table.table, table.status, Join(table.messages, "; ")));
  }
  for (const Finding& finding : unexpected)
    parts.push_back(fmt::format("afterwards, {} {}: {}", finding.table, finding.rule, finding.message));
  return Join(parts, "; ");
}

Tally PurgeReport::TallyOf(std::string_view status) const {
  Tally tally;
  for (const Purge& purge : purges) {
    if (purge.status == status) tally.Add(purge.tally);
  }
  return tally;
}

}  // namespace hivemend
