#pragma once

#include <exception>
#include <string>

namespace hivemend {

/// Thrown when the command cannot go on, by code that gives no Result. It is no std::exception, so that nothing takes
/// it for a fault of one file or table.
struct Fatal {
  std::string message;
};

/// Says plainly that memory or threads ran out, and else calls it unexpected.
std::string WordsFor(const std::exception& error);

}  // namespace hivemend
