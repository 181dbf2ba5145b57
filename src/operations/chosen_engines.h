#pragma once

#include <map>

#include "engines/profile.h"
#include "model/report.h"
#include "site/site_files.h"

namespace hivemend {

/// The engines of a run, with their switches as the site's files and `--set` have them.
struct ChosenEngines {
  Engines engines;
  std::map<std::string, std::string> setting_sources;  ///< By "ENGINE:KEY=VALUE".
  std::vector<Caveat> caveats;                         ///< Of settings that matter and are not modelled.

  static Result<ChosenEngines> Configure(Engines engines, const SiteFiles& site, const Strings& given);
};

/// The files that an engine reads its settings from.
Settings SiteFiles::* PartOfSiteFor(const EngineProfile& engine);

Result<Engines> FindEngines(const Strings& names);

}  // namespace hivemend
