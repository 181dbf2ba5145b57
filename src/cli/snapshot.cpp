#include "catalog/snapshot.h"

#include "base/unicode.h"
#include "cli/commands.h"
#include "cli/session.h"

namespace hivemend {

Result<ExitCode> SnapshotCommand(const Arguments& arguments) {
  HM_TRY(RequireMetastore(arguments));
  HM_TRY(WriteSnapshot(arguments.metastore, arguments.output));
  fmt::print(stderr, "Saved the metastore to {}.\n", Printable(arguments.output));
  return ExitCode::kClean;
}

}  // namespace hivemend
