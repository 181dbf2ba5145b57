#pragma once

#include "operations/check_tables.h"

namespace hivemend {

/// Gives the report's findings their consumers and backfills, and adds what the tables in scope have inherited through
/// scripts. For that it also checks the tables that those are filled from.
void FollowDownstream(const ScanContext& context, const Session& session, const CheckScope& scope, Report& report);

}  // namespace hivemend
