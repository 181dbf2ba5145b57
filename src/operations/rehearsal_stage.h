#pragma once

#include "operations/connection.h"
#include "repair/plan.h"

namespace hivemend {

/// A local directory with a copy of the metastore and of the files that a plan needs.
struct RehearsalStage {
  /// The plan has been narrowed to the partitions that are copied. The snapshot's tables lose the others.
  static Result<RehearsalStage> Build(const Connection& given, const Plan& plan, const std::string& into);

  Connection connection;  ///< To the copy.
  std::string sandbox;    ///< Where its files are.
  Tally copied;
};

}  // namespace hivemend
