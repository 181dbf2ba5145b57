#pragma once

#include <map>

#include "cli/site_files.h"
#include "model/report.h"

namespace hivemend {

/// The engines of a run, with their switches as the site's files and `--set` have them.
struct ChosenEngines {
  Engines engines;
  std::map<std::string, std::string> switch_sources;  ///< By "ENGINE:KEY=VALUE".
  std::vector<Caveat> caveats;                        ///< Of settings that matter and are not modelled.

  static Result<ChosenEngines> Configure(Engines engines, const SiteFiles& site, const Strings& given);
};

Result<Engines> FindEngines(const Strings& names);

}  // namespace hivemend
