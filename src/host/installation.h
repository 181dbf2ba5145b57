#pragma once

#include <map>
#include <string>

namespace hivemend {

/// The ORC library needs a time zone database to read timestamps, and small hosts have none.
std::string ZoneDirectory();

/// Where the login methods of MySQL 8 lie. The connector itself would look where it was built.
std::string MySqlPluginDirectory();

/// The running program and all that it needs beyond the C library: each file or directory by its path in a bundle.
std::map<std::string, std::string> InstalledFiles();

}  // namespace hivemend
