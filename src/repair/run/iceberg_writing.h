#pragma once

#include "repair/run/run_context.h"

namespace hivemend {

/// Fills a migration's directory: verified copies, manifests, and last the metadata file. It keeps the copies of an
/// earlier attempt, so the table's files must be known to be as planned.
Status WriteIceberg(const RunContext& context, const PlannedTable& table, const Parameters& properties);

}  // namespace hivemend
