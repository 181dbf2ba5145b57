#pragma once

#include <thread>

#include "scan/table_scan.h"

namespace hivemend {

/// Redraws one line on standard error while it lives, if that is a terminal, and wipes it at the end.
class ProgressBar {
 public:
  ProgressBar(const ScanProgress& progress, std::size_t tables);

 private:
  std::jthread painter_;
};

}  // namespace hivemend
