#pragma once

#include "repair/migration.h"
#include "report/page.h"

namespace hivemend {

/// A line for each table, and the totals.
void WriteVerdicts(Page& page, const std::vector<MigrationVerdict>& verdicts);

std::string MigrationHtml(const std::vector<MigrationVerdict>& verdicts);

}  // namespace hivemend
