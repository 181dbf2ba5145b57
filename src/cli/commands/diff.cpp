#include <algorithm>

#include "catalog/catalog_diff.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/site.h"
#include "report/difference_report.h"

namespace hivemend {

Result<ExitCode> DiffCommand(const Arguments& arguments) {
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(const MetastoreSource before, LocateMetastore(arguments.old_metastore, site.access));
  HM_ASSIGN(const MetastoreSource after, LocateMetastore(arguments.new_metastore, site.access));
  std::function<bool(const std::string&)> wants;
  bool matched = arguments.subjects.empty();
  if (!matched) {
    wants = [&](const std::string& table) {
      const bool covered = std::ranges::any_of(
          arguments.subjects, [&](const std::string& pattern) { return PatternCovers(pattern, table); });
      matched = matched || covered;
      return covered;
    };
  }
  HM_ASSIGN(const Differences differences, CompareCatalogs(before, after, site.access, wants));
  if (!matched) return Invalid("neither metastore has a table that {} names", Join(arguments.subjects, " or "));
  HM_TRY(
      Emit(arguments, [&] { return ToJson(differences); }, [&](Page& page) { WriteDifferences(page, differences); }));
  if (!differences.changes.empty()) return ExitCode::kFindings;
  return differences.is_complete ? ExitCode::kClean : ExitCode::kIncomplete;
}

}  // namespace hivemend
