#pragma once

#include "cli/arguments.h"
#include "report/report_page.h"

namespace hivemend {

/// Sets aside what the configuration ignores, writes the report, and tells the exit code.
Result<ExitCode> Conclude(const Arguments& arguments, Report& report, const Portraits& portraits = {});

}  // namespace hivemend
