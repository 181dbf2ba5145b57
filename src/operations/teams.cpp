#include "operations/teams.h"

#include "base/wording.h"

namespace hivemend {
namespace {

std::string TeamOf(const Warehouse& warehouse, const TeamChoice& choice, const TableOutline& outline) {
  const std::string name = outline.table.FullName();
  for (const Team& team : choice.teams) {
    if (std::ranges::any_of(team.tables, [&](const std::string& pattern) { return PatternCovers(pattern, name); }))
      return team.name;
  }
  if (choice.parameter.empty()) return kNoTeam;
  const Result<Table> table = warehouse.catalog().ReadTable(outline);
  const std::string_view named = table ? Trim(Lookup(table->parameters, choice.parameter)) : "";
  return std::string(named.empty() ? kNoTeam : named);
}

}  // namespace

Result<std::map<std::string, std::string>> AssignTeams(const Warehouse& warehouse, const TeamChoice& choice,
                                                       std::vector<const TableOutline*>& tables) {
  std::map<std::string, std::string> teams;
  if (!choice.IsConfigured()) return teams;
  Strings known;
  for (const Team& team : choice.teams) known.push_back(team.name);
  std::erase_if(tables, [&](const TableOutline* outline) {
    const std::string& team = teams[outline->table.FullName()] = TeamOf(warehouse, choice, *outline);
    if (!choice.only.empty()) AddOnce(known, team);
    return !choice.only.empty() && !Contains(choice.only, team);
  });
  for (const std::string& team : choice.only) {
    if (!Contains(known, team)) return Invalid("--team: {}", NoSuch("team", team, known));
  }
  return teams;
}

}  // namespace hivemend
