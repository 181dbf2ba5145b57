#pragma once

#include "model/upgrade_report.h"
#include "operations/session.h"

namespace hivemend {

struct UpgradeRequest {
  struct Side {
    Strings engines;
    Strings switches;  ///< ENGINE:KEY=VALUE
  };

  ScanRequest scan;  ///< Its engines are not used, and its switches hold on both sides.
  Side from;
  Side to;
};

Result<UpgradeReport> RunUpgrade(const Connection& connection, const UpgradeRequest& request, Observer& observer);

}  // namespace hivemend
