#include "model/report.h"

#include <algorithm>

namespace hivemend {

std::uint64_t Report::CountOf(Severity severity) const {
  return static_cast<std::uint64_t>(std::ranges::count(findings, severity, &Finding::severity));
}

}  // namespace hivemend
