#include "operations/diff.h"

#include <algorithm>

#include "catalog/catalog_diff.h"
#include "operations/chosen_engines.h"
#include "whatif/past_change.h"

namespace hivemend {

Result<Differences> RunDiff(const SiteOptions& site_options, const DiffRequest& request) {
  if (request.old_metastore.empty() || request.new_metastore.empty())
    return Invalid("the name of a metastore is empty");
  HM_ASSIGN(const Site site, Site::Load(site_options));
  HM_ASSIGN(const MetastoreSource before, LocateMetastore(request.old_metastore, site.access));
  HM_ASSIGN(const MetastoreSource after, LocateMetastore(request.new_metastore, site.access));
  std::function<bool(const std::string&)> wants;
  bool matched = request.tables.empty();
  if (!matched) {
    wants = [&](const std::string& table) {
      const bool covered = std::ranges::any_of(
          request.tables, [&](const std::string& pattern) { return PatternCovers(pattern, table); });
      matched = matched || covered;
      return covered;
    };
  }
  HM_ASSIGN(const Engines named, FindEngines(request.engines));
  std::optional<Result<ChosenEngines>> chosen;
  const auto choose = [&](const Engines& engines) {
    return ChosenEngines::Configure(engines, site.files, request.switches);
  };
  if (!named.empty()) HM_TRY(Result<ChosenEngines>(chosen.emplace(choose(named))));
  const auto judge = [&](const TableVersions& versions) {
    if (!chosen) chosen = FindEngines(DefaultEngineNames(versions.hive_version)).and_then(choose);
    return *chosen ? JudgePastChange(versions, {(*chosen)->engines}) : Findings();
  };
  HM_ASSIGN(Differences differences, CompareCatalogs(before, after, site.access, wants, judge));
  HM_ASSIGN(const ChosenEngines used, chosen.value_or(ChosenEngines()));
  for (const EngineProfile& engine : used.engines) differences.engines.push_back(engine.name);
  if (!matched) return Invalid("neither metastore has a table that {} names", Join(request.tables, " or "));
  return differences;
}

}  // namespace hivemend
