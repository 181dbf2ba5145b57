#pragma once

#include "model/timeline.h"
#include "rules/rule.h"
#include "rules/table_case.h"

namespace hivemend {

/// "ALTER_TABLE: moved a and b"
std::string EventWords(const MetastoreEvent& event);

/// When the table broke, its first bad partition, and the tables that were changed with it. `more` are events of the
/// table that the metastore does not know of.
Timeline TimelineOf(const TableCase& subject, const Findings& findings, const CatalogHistory& history,
                    const std::vector<TableEvent>& more);

}  // namespace hivemend
