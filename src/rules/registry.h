#pragma once

#include <vector>

#include "rules/rule.h"

namespace hivemend {

using Rules = std::vector<const Rule*>;

const Rules& AllRules();
Result<const Rule*> FindRule(std::string_view name);
/// The rules named in `only`, or all if it is empty, less those in `skip`.
Result<Rules> SelectRules(const Strings& only, const Strings& skip);

/// Runs the rules, and gives each finding its rule, table and id.
Findings CheckTable(const Rules& rules, const TableCase& table);
Findings CheckWarehouse(const Rules& rules, const WarehouseFacts& warehouse);

}  // namespace hivemend
