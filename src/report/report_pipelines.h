#pragma once

#include "model/alert.h"
#include "model/report.h"

namespace hivemend {

/// JUnit's XML: a test for each finding, which fails from `threshold` up, and an error for each thing not checked.
std::string ToJunit(const Report& report, Severity threshold);

/// Prometheus's text format. There is a series for each of `rules` even at zero, so that an alert can clear, and none
/// for a table, of which there may be too many.
std::string ToPrometheus(const Report& report, const Strings& rules);

std::string ToPrometheus(const WatchStatus& status);

}  // namespace hivemend
