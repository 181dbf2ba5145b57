#pragma once

#include "cli/arguments.h"
#include "model/plan.h"
#include "model/tally.h"

namespace hivemend {

/// A local directory with a copy of the metastore and of the files that a plan needs.
struct RehearsalStage {
  /// The plan has been narrowed to the partitions that are copied. The snapshot's tables lose the others.
  static Result<RehearsalStage> Build(const Arguments& given, const Plan& plan);

  Arguments arguments;  ///< They reach the copy, and can write nowhere else.
  Tally copied;
};

}  // namespace hivemend
