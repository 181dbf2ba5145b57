#pragma once

#include <map>

#include "model/overview.h"
#include "scan/warehouse.h"

namespace hivemend {

struct TeamChoice {
  std::vector<Team> teams;
  std::string parameter;  ///< Of a table, that names its team where no pattern does.
  Strings only;           ///< None for all.

  bool IsConfigured() const { return !teams.empty() || !parameter.empty(); }
};

/// The team of each table, by its name; empty if none is configured. It leaves in `tables` only those of the teams
/// that are chosen, and refuses a name that is no team's.
Result<std::map<std::string, std::string>> AssignTeams(const Warehouse& warehouse, const TeamChoice& choice,
                                                       std::vector<const TableOutline*>& tables);

}  // namespace hivemend
