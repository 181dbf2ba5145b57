#pragma once

#include <vector>

#include "rules/rule.h"

namespace hivemend {

using Rules = std::vector<const Rule*>;

const Rules& AllRules();
Result<const Rule*> FindRule(std::string_view name);
/// Of the rule of that name; none if there is no such rule.
RuleTraits TraitsOf(std::string_view rule);

/// The rules named in `only`, or all if it is empty, less those in `skip`.
Result<Rules> SelectRules(const Strings& only, const Strings& skip);

/// Runs the rules, and gives each finding its rule, table and id.
Findings CheckTable(const Rules& rules, const TableCase& table);
Findings CheckWarehouse(const Rules& rules, const WarehouseFacts& warehouse);
Findings CheckStatement(const Rules& rules, const StatementCase& statement);
/// The same for a finding that was made outside its rule.
void Identify(Finding& finding, std::string_view rule);

/// The command of a finding whose rule gives none.
std::string ExplainCommandFor(const std::string& table);

}  // namespace hivemend
