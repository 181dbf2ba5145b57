#include "rules/priorities.h"

#include <cmath>
#include <unordered_map>

#include "rules/registry.h"

namespace hivemend {
namespace {

/// A higher tier comes first, whatever the weights.
struct Urgency {
  int tier = 0;
  double weight = 0;

  auto operator<=>(const Urgency&) const = default;
};

bool LooksLikeScratch(const std::string& table) {
  const std::string words = ReplaceAll(Lower(table), ".", "_");
  return std::ranges::any_of(Split(words, '_'), [](std::string_view word) {
    return Contains({"tmp", "temp", "scratch", "sandbox", "test", "bak", "backup"}, word);
  });
}

/// `latest` is the last write in the warehouse, so that an old copy of it ranks as it did.
Urgency UrgencyOf(const Finding& finding, const TableSummary& table, std::int64_t latest) {
  const TableState state = StateBy(finding);
  const int tier = TraitsOf(finding.rule).is_housekeeping ? 0
                   : state == TableState::kWrong          ? 3
                   : state == TableState::kFailing        ? 2
                                                          : 1;
  const std::int64_t idle_days = (latest - table.written_at) / kSecondsPerDay;
  const bool has_wrong_values =
      std::ranges::any_of(finding.engines, [](const auto& each) { return each.second == Effect::kWrongValues; });
  double weight = 1 + 2 * static_cast<double>(finding.consumers.size() + finding.backfill.size());
  weight *= idle_days < 2 ? 4 : idle_days < 8 ? 3 : idle_days < 32 ? 2 : 1;
  weight *= 1 + std::log10(1 + static_cast<double>(table.bytes) / 1024) / 3;
  weight *= (has_wrong_values ? 2 : 1) * (finding.severity == Severity::kError ? 1.25 : 1);
  return {tier, LooksLikeScratch(table.name) ? weight / 8 : weight};
}

std::string DecisionOf(const Finding& finding) {
  const Grouping grouping = TraitsOf(finding.rule).grouping;
  if (!finding.source_table.empty()) return finding.source_table;
  if (grouping == Grouping::kNone) return finding.table;
  std::string key =
      fmt::format("{} {} {}", finding.rule, finding.cause, grouping == Grouping::kByAdvice ? finding.next_step : "");
  for (const auto& [engine, effect] : finding.engines) key += fmt::format(" {}:{}", engine, NameOf(effect));
  return key;
}

struct Ranked {
  const Finding* finding;
  const TableSummary* table;
  Urgency urgency;
};

/// A cause that only one table has goes with that table's other findings.
void JoinLoneCauses(std::map<std::string, std::vector<Ranked>>& decisions) {
  for (auto& [key, members] : decisions) {
    const TableSummary* table = members[0].table;
    if (key != table->name && std::ranges::all_of(members, [&](const Ranked& each) { return each.table == table; }))
      decisions[table->name].append_range(std::exchange(members, {}));
  }
  std::erase_if(decisions, [](const auto& each) { return each.second.empty(); });
}

/// `members` have the most urgent first.
std::pair<Urgency, Priority> Gathered(const std::vector<Ranked>& members) {
  Priority priority{.lead = *members[0].finding, .state = StateBy(*members[0].finding), .tables_with_cause = 0};
  std::unordered_map<std::string_view, bool> seen;
  Urgency urgency = members[0].urgency;
  for (const auto& [finding, table, own] : members) {
    priority.findings.push_back(finding->id);
    if (!seen.emplace(table->name, true).second) continue;
    priority.tables.push_back(table->name);
    priority.tables_with_cause += finding->source_table.empty() ? 1 : 0;
    if (!table->team.empty()) AddOnce(priority.teams, table->team);
    priority.consumers += finding->consumers.size();
    priority.bytes += table->bytes;
    priority.written_at = std::max(priority.written_at, table->written_at);
  }
  // Many small tables count for more than one of them, but do not bury a table that matters.
  urgency.weight *= 1 + std::log10(static_cast<double>(priority.tables.size())) / 2;
  return {urgency, std::move(priority)};
}

}  // namespace

std::vector<Priority> RankFindings(const Report& report) {
  std::unordered_map<std::string_view, const TableSummary*> tables;
  std::int64_t latest = 0;
  for (const TableSummary& table : report.table_summaries) {
    tables.emplace(table.name, &table);
    latest = std::max(latest, std::min(table.written_at, Now()));
  }
  std::map<std::string, std::vector<Ranked>> decisions;
  for (const Finding& finding : report.findings) {
    const auto table = tables.find(finding.table);
    if (finding.severity > Severity::kNote && table != tables.end())
      decisions[DecisionOf(finding)].push_back({&finding, table->second, UrgencyOf(finding, *table->second, latest)});
  }
  JoinLoneCauses(decisions);
  std::vector<std::pair<Urgency, Priority>> ranked;
  for (auto& [key, members] : decisions) {
    std::ranges::stable_sort(members, std::greater(), &Ranked::urgency);
    ranked.push_back(Gathered(members));
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  std::vector<Priority> priorities;
  priorities.reserve(ranked.size());
  for (auto& [urgency, priority] : ranked) priorities.push_back(std::move(priority));
  return priorities;
}

}  // namespace hivemend
