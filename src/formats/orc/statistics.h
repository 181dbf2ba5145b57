#pragma once

#include <string>
#include <string_view>

namespace hivemend {

/// The statistics of a column over the rows of two files. Each is a message. What cannot be known is left out.
std::string MergedOrcStatistics(std::string_view one, std::string_view other);

}  // namespace hivemend
