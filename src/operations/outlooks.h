#pragma once

#include <set>

#include "model/report.h"
#include "operations/session.h"

namespace hivemend {

/// Adds what `plan repair` would make of the findings that come first. With `for_page`, of many more.
void AddOutlooks(const Session& session, const std::vector<Ignore>& ignores, const std::set<std::string>& first_tables,
                 bool for_page, Report& report);

}  // namespace hivemend
