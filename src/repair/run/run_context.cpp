#include "repair/run/run_context.h"

#include "model/datetime.h"

namespace hivemend {

Result<StepKind*> RunContext::KindOf(const std::string& kind) const {
  if (MetastoreSteps::Takes(kind)) return &metastore_steps;
  if (kind == step_kind::kMoveFiles) return &file_steps;
  if (kind == step_kind::kRewriteFiles) return &rewrite_steps;
  if (kind == step_kind::kReplaceFiles) return &replace_steps;
  if (kind == step_kind::kRunSql) return Invalid("its plan is a script for Hive to run; plan again without --emit sql");
  return Unsupported("this hivemend has no steps of the kind '{}'; upgrade it", kind);
}

std::string RunContext::ReasonToStop() const {
  if (options.is_interrupted()) return "it was interrupted";
  return options.stop_at > 0 && Now() >= options.stop_at ? "the time of --stop-at has come" : "";
}

}  // namespace hivemend
