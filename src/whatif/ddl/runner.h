#pragma once

#include <string>
#include <string_view>

#include "engines/profile.h"
#include "model/table.h"
#include "site/settings.h"

namespace hivemend {

/// The engine that runs a script, and the settings in force.
struct ScriptRunner {
  const EngineProfile* engine;
  const Settings& site;
  Parameters session;  ///< From the script's own SET.
  std::string database = "default";

  bool IsSpark() const { return engine->family == Family::kSpark; }
  const DdlBehaviour& ddl() const { return engine->ddl; }

  /// In lower case; `fallback` if it is not set.
  std::string Setting(const std::string& key, std::string_view fallback) const;
};

}  // namespace hivemend
