#pragma once

#include "catalog/write_limits.h"

namespace hivemend {

Result<WriteLimits> ReadThriftLimits(const MetastoreSource& source, const Access& access);

/// Refuses a server too old to be written to without a trace.
Status CheckThriftWrites(std::string_view version);
/// Refuses a table whose type a write through Thrift would change: the server works it out anew from EXTERNAL.
Status CheckTypeSurvives(std::string_view version, const State& table);

}  // namespace hivemend
