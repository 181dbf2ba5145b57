#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Why a table is not migrated.
struct Hindrance {
  MigrationVerdict::Kind kind = MigrationVerdict::Kind::kCannot;
  std::string reason;
};

/// What the metastore alone shows to be in the way.
std::optional<Hindrance> HindranceIn(const Table& table);

/// What a scan shows: a fault that a migration would freeze, or a doubt about whose values a file holds.
std::optional<Hindrance> HindranceIn(const TablePlanner& planner, const Migration& migration);

bool IsBucketed(const Table& table);

}  // namespace hivemend
