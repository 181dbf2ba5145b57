#include "catalog/snapshot.h"

#include "base/unicode.h"
#include "base/wording.h"
#include "cli/commands.h"
#include "cli/site.h"

namespace hivemend {

Result<ExitCode> SnapshotCommand(const Arguments& arguments) {
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(arguments.metastore, site.access));
  HM_ASSIGN(const Strings gaps, WriteSnapshot(source, site.access, arguments.output));
  fmt::print(stderr, "Saved the metastore to {}{}.\n", Printable(arguments.output),
             gaps.empty() ? "" : Printable(", but " + Listed(gaps)));
  return gaps.empty() ? ExitCode::kClean : ExitCode::kIncomplete;
}

}  // namespace hivemend
