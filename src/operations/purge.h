#pragma once

#include "operations/writing_session.h"
#include "repair/run/purger.h"

namespace hivemend {

struct PurgeRequest {
  WriteRequest write;
  Strings runs;  ///< Ids, or `last`.
  PurgeOptions options;
  Strings other_metastores;  ///< In place of those of the plan.
};

/// Deletes for good what the runs put into quarantine, and drops their backup tables. Nothing if the observer said no.
Result<std::optional<PurgeReport>> RunPurge(const Connection& connection, const PurgeRequest& request,
                                            Observer& observer);

}  // namespace hivemend
