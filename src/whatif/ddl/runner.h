#pragma once

#include <string>
#include <string_view>

#include "base/settings.h"
#include "model/table.h"

namespace hivemend {

/// The engine that runs a script, and the settings in force.
struct Runner {
  std::string name;
  const Settings& site;
  Parameters session;  ///< From the script's own SET.
  std::string database = "default";

  bool IsSpark() const { return name.starts_with("spark"); }
  /// Whether it is of this family, in this version or a later one: "hive-2".
  bool IsAtLeast(std::string_view version) const { return name[0] == version[0] && name >= version; }
  /// In lower case; `fallback` if it is not set.
  std::string Setting(const std::string& key, std::string_view fallback) const;
};

}  // namespace hivemend
