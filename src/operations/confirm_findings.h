#pragma once

#include "operations/table_check.h"

namespace hivemend {

/// A live metastore moves on while its files are scanned, so a table that was dropped, made or written meanwhile looks
/// broken. This reads the metastore again, and takes back each warning, error and orphan that a change may explain.
void ConfirmFindings(const ScanContext& first, const Session& session, const Rules& rules,
                     std::vector<TableOutcome>& outcomes, std::vector<Orphan>& orphans,
                     std::vector<NotChecked>& not_checked);

}  // namespace hivemend
