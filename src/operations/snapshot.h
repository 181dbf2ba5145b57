#pragma once

#include "operations/session.h"

namespace hivemend {

struct SnapshotRequest {
  ScanRequest scan;
  std::string path;
};

struct SnapshotResult {
  bool has_files = false;  ///< The schemas of the tables' files are saved too.
  Strings gaps;            ///< What could not be read.
};

Result<SnapshotResult> RunSnapshot(const Connection& connection, const SnapshotRequest& request, Observer& observer);

}  // namespace hivemend
