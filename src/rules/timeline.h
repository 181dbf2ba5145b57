#pragma once

#include "model/timeline.h"
#include "rules/rule.h"
#include "rules/table_case.h"

namespace hivemend {

/// "ALTER_TABLE: moved a and b"
std::string EventWords(const MetastoreEvent& event);

/// When the table broke, and its first bad partition. `more` are events of the
/// table that the metastore does not know of.
Timeline TimelineOf(const TableCase& subject, const Findings& findings, const CatalogHistory& history,
                    const std::vector<TableEvent>& more);

inline constexpr std::int64_t kSameChangeSeconds = 600;

/// The other tables that were altered within kSameChangeSeconds of a moment, by their stamps or the history's events.
/// Nearest first.
std::vector<TableEvent> ChangedWith(const std::string& table, std::int64_t at, const std::vector<TableEvent>& stamps,
                                    const CatalogHistory& history);

}  // namespace hivemend
