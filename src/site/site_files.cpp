#include "site/site_files.h"

#include <filesystem>

#include "host/environment.h"
#include "site/settings_files.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

/// A later file's value replaces an earlier one's.
const Strings kHadoopFiles{"core-site.xml", "hdfs-site.xml",          "ssl-client.xml",    "mapred-site.xml",
                           "hive-site.xml", "hivemetastore-site.xml", "metastore-site.xml"};

Strings DefaultDirectories() {
  Strings directories;
  for (const auto& [product, below_home] : {std::pair("hive", "conf"), {"hadoop", "etc/hadoop"}, {"spark", "conf"}}) {
    const std::string named = Environment(Upper(product) + "_CONF_DIR");
    const std::string home = Environment(Upper(product) + "_HOME");
    std::error_code failed;
    if (!named.empty()) {
      for (const std::string_view directory : Split(named, ':')) directories.emplace_back(directory);
    } else if (!home.empty() && fs::is_directory(fs::path(home) / below_home, failed)) {
      directories.push_back(fs::path(home) / below_home);
    } else {
      directories.push_back(fmt::format("/etc/{}/conf", product));
    }
  }
  return directories;
}

/// Empty if no directory has it.
fs::path FirstFile(const Strings& directories, const std::string& name) {
  for (const std::string& directory : directories) {
    if (std::error_code failed; !directory.empty() && fs::exists(fs::path(directory) / name, failed))
      return fs::path(directory) / name;
  }
  return {};
}

Status ReadSpark(const Strings& directories, SiteFiles& site) {
  const fs::path defaults = FirstFile(directories, "spark-defaults.conf");
  for (const fs::path& file :
       {FirstFile(directories, "core-site.xml"), FirstFile({defaults.parent_path()}, "hive-site.xml")}) {
    if (!file.empty()) HM_TRY(ReadHadoopXml(file, site.spark));
  }
  if (defaults.empty()) return {};
  HM_TRY(ReadProperties(defaults, site.spark));
  constexpr std::string_view kPrefix = "spark.hadoop.";
  for (Setting setting : site.spark.WithPrefix(kPrefix)) {
    setting.key.erase(0, kPrefix.size());
    // Some sites name their servers only here.
    const bool connects =
        Contains({"fs", "dfs", "javax"}, Split(setting.key, '.').front()) || setting.key.contains("metastore.");
    if (connects && !site.hadoop.Find({setting.key})) site.hadoop.Set(setting);
    site.spark.Set(setting);
  }
  return {};
}

}  // namespace

Result<SiteFiles> SiteFiles::Read(const Strings& directories) {
  for (const std::string& directory : directories) {
    if (std::error_code failed; !fs::is_directory(directory, failed))
      return Invalid("--conf-dir {}: it is not a directory", directory);
  }
  const Strings searched = directories.empty() ? DefaultDirectories() : directories;
  SiteFiles site;
  for (const std::string& name : kHadoopFiles) {
    const fs::path file = FirstFile(searched, name);
    if (file.empty()) continue;
    const Status read = ReadHadoopXml(file, site.hadoop);
    // These hold the services' own secrets, and are often for the services' accounts alone.
    const bool is_private = name.contains("metastore") || name.starts_with("ssl");
    if (!read && (!is_private || read.error().kind == ErrorKind::kInvalid)) return std::unexpected(read.error());
  }
  HM_TRY(ReadSpark(searched, site));
  for (const char* name : {"catalog/hive.properties", "hive.properties"}) {
    if (const fs::path file = FirstFile(searched, name); !file.empty()) HM_TRY(ReadProperties(file, site.trino));
  }
  return site;
}

}  // namespace hivemend
