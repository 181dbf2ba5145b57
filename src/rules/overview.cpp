#include "rules/overview.h"

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "rules/priorities.h"

namespace hivemend {
namespace {

using Summaries = std::unordered_map<std::string_view, TableSummary*>;

void SettleStates(Report& report, const Summaries& tables) {
  const auto each_of = [&](const auto& items, const auto& visit) {
    for (const auto& item : items) {
      if (const auto found = tables.find(item.table); found != tables.end()) visit(item, *found->second);
    }
  };
  const bool read_files = report.depth == "footers" || report.depth == "data";
  for (TableSummary& table : report.table_summaries) {
    table.state = TableState::kHealthy;
    const bool is_judged_kind =
        HasPlainFiles(table.kind) || (table.kind == TableKind::kIceberg && table.files_read > 0);
    table.unjudged = !is_judged_kind              ? Unjudged::kKind
                     : !read_files                ? Unjudged::kDepth
                     : table.has_unreported_alarm ? Unjudged::kHidden
                                                  : Unjudged::kNo;
  }
  const auto worsen = [](const Finding& finding, TableSummary& table) {
    table.state = std::min(table.state, StateBy(finding));
  };
  each_of(report.findings, worsen);
  if (report.baseline) each_of(report.baseline->unchanged, worsen);
  each_of(report.ignored, [](const Ignored& ignored, TableSummary& table) {
    if (!ignored.is_note && table.unjudged == Unjudged::kNo) table.unjudged = Unjudged::kHidden;
  });
  each_of(report.not_checked, [](const NotChecked&, TableSummary& table) { table.unjudged = Unjudged::kUnread; });
  for (TableSummary& table : report.table_summaries) {
    if (table.state != TableState::kHealthy) table.unjudged = Unjudged::kNo;
    if (table.unjudged != Unjudged::kNo) table.state = TableState::kNotJudged;
  }
}

/// Calls `visit` with the counts of all, of the table's database and of its team.
void ForEachCount(Overview& overview, const TableSummary* table, const std::function<void(StateCounts&)>& visit) {
  visit(overview.all);
  if (table == nullptr) return;
  visit(overview.databases[SplitTableName(table->name).first]);
  if (!table->team.empty()) visit(overview.teams[table->team]);
}

}  // namespace

const Overview& AddOverview(Report& report) {
  Summaries tables;
  for (TableSummary& table : report.table_summaries) tables.emplace(table.name, &table);
  SettleStates(report, tables);
  Overview overview;
  for (const TableSummary& table : report.table_summaries)
    ForEachCount(overview, &table, [&](StateCounts& counts) { ++counts.tables.at(std::to_underlying(table.state)); });
  const auto count = [&](const std::vector<Finding>& findings, std::uint64_t StateCounts::* which) {
    for (const Finding& finding : findings) {
      const auto table = tables.find(finding.table);
      if (finding.severity > Severity::kNote)
        ForEachCount(overview, table == tables.end() ? nullptr : table->second,
                     [&](StateCounts& counts) { ++(counts.*which); });
    }
  };
  if (report.baseline) {
    count(report.findings, &StateCounts::fresh);
    count(report.baseline->unchanged, &StateCounts::still_there);
    count(report.baseline->fixed, &StateCounts::fixed);
  }
  overview.priorities = RankFindings(report);
  overview.more_priorities =
      overview.priorities.size() - std::min(overview.priorities.size(), Overview::kMaxPriorities);
  overview.priorities.resize(overview.priorities.size() - overview.more_priorities);
  return report.overview.emplace(std::move(overview));
}

Report PartOfTeam(const Report& report, const std::string& team) {
  Report part = report;
  part.only_teams = {team};
  std::erase_if(part.table_summaries, [&](const TableSummary& table) { return table.team != team; });
  std::unordered_set<std::string> own;
  part.partitions = part.files = part.files_read = 0;
  for (const TableSummary& table : part.table_summaries) {
    own.insert(table.name);
    part.partitions += table.partitions;
    part.files += table.files;
    part.files_read += table.files_read;
  }
  part.tables = own.size();
  // What is about no table, such as an orphan, goes with the tables that have no team.
  const auto is_others = [&](const auto& item) {
    return item.table.empty() ? team != kNoTeam : !own.contains(item.table);
  };
  std::erase_if(part.findings, is_others);
  std::erase_if(part.not_checked, is_others);
  std::erase_if(part.ignored, is_others);
  for (auto& [kind, names] : part.recognised)
    std::erase_if(names, [&](const std::string& name) { return !own.contains(name); });
  std::erase_if(part.recognised, [](const auto& each) { return each.second.empty(); });
  if (std::optional<BaselineOutcome>& baseline = part.baseline) {
    for (std::vector<Finding>* findings : {&baseline->unchanged, &baseline->not_rechecked, &baseline->fixed})
      std::erase_if(*findings, is_others);
  }

  return part;
}

}  // namespace hivemend
