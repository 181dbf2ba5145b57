#pragma once

#include <string>

#include "base/result.h"
#include "site/settings.h"

namespace hivemend {

/// Adds a file such as hive-site.xml, and the local files that it includes. Nothing is ever fetched.
Status ReadHadoopXml(const std::string& path, Settings& settings);
/// Adds a Java properties file, such as spark-defaults.conf.
Status ReadProperties(const std::string& path, Settings& settings);

}  // namespace hivemend
