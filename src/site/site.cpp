#include "site/site.h"

#include <algorithm>
#include <cstdlib>

#include "host/environment.h"
#include "host/local_file.h"
#include "net/module.h"

namespace hivemend {

namespace {

/// Unless the site or the environment asks for it, AWS's library is kept from the cloud's metadata address. No thread
/// runs yet.
void ShunInstanceMetadata(const Settings& site) {
  const bool asks_instance = std::ranges::any_of(site.WithPrefix("fs.s3a."), [](const Setting& setting) {
    return setting.key.ends_with("credentials.provider") &&
           (setting.value.contains("InstanceProfile") || setting.value.contains("IAMInstance"));
  });
  if (!asks_instance) setenv("AWS_EC2_METADATA_DISABLED", "true", 0);
}

}  // namespace

Result<Site> Site::Load(const SiteOptions& options) {
  Site site;
  if (options.reads_files) {
    HM_ASSIGN(site.files, SiteFiles::Read(options.conf_directories));
  }
  for (const Setting& setting : options.settings) site.files.hadoop.Override(setting);
  ShunInstanceMetadata(site.files.hadoop);
  site.access = {site.files.hadoop, options.policy, options.ca_file, Environment("HIVEMEND_PASSWORD")};
  if (!options.password_file.empty()) {
    const Result<std::string> text = ReadTextFile(options.password_file);
    if (!text) return Within("--password-file", text.error());
    site.access.password = text->substr(0, text->find('\n'));
  }
  if (options.keytab.empty() && !options.principal.empty()) return Invalid("--principal needs a --keytab");
  if (options.keytab.empty()) return site;
  if (const Status used = Module<NetModule>().use_keytab(options.keytab, options.principal); !used) {
    return Within("--keytab " + options.keytab, used.error());
  }
  return site;
}

}  // namespace hivemend
