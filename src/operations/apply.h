#pragma once

#include "operations/planned_session.h"
#include "operations/writing_session.h"

namespace hivemend {

struct ApplyRequest {
  WriteRequest write;
  std::string hash;  ///< The start of the approved plan's; empty for any.
};

/// Carries out the plan, or resumes it. A refusal is a report too, and only what could not be tried is a failure.
Result<RunReport> RunApply(const Connection& connection, const PlanFile& file, const ApplyRequest& request,
                           Observer& observer);

}  // namespace hivemend
