#include "site/site.h"

#include "host/environment.h"
#include "host/local_file.h"
#include "net/module.h"

namespace hivemend {

Result<Site> Site::Load(const SiteOptions& options) {
  Site site;
  if (options.reads_files) {
    HM_ASSIGN(site.files, SiteFiles::Read(options.conf_directories));
  }
  for (const Setting& setting : options.settings) site.files.hadoop.Override(setting);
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
