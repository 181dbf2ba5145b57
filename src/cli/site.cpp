#include "cli/site.h"

#include "base/environment.h"
#include "base/kerberos.h"
#include "cli/text_file.h"

namespace hivemend {

Result<Site> Site::Load(const Arguments& arguments) {
  Site site;
  if (arguments.command != "demo" && arguments.command != "task") {
    HM_ASSIGN(site.files, SiteFiles::Read(arguments.conf_directories));
  }
  for (const std::string& text : arguments.site_switches) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=');
    HM_ASSIGN(const EngineProfile engine, FindEngine(text.substr(0, colon)));
    (site.files.*SiteFiles::PartFor(engine)).Set({text.substr(colon + 1, equals - colon - 1), text.substr(equals + 1)});
  }
  for (const Setting& setting : arguments.settings) site.files.hadoop.Override(setting);
  site.access = {site.files.hadoop, arguments.policy, arguments.ca_file, Environment("HIVEMEND_PASSWORD")};
  if (!arguments.password_file.empty()) {
    const Result<std::string> text = ReadTextFile(arguments.password_file);
    if (!text) return Within("--password-file", text.error());
    site.access.password = text->substr(0, text->find('\n'));
  }
  if (arguments.keytab.empty() && !arguments.principal.empty()) return Invalid("--principal needs a --keytab");
  if (arguments.keytab.empty()) return site;
  if (const Status used = UseKeytab(arguments.keytab, arguments.principal); !used) {
    return Within("--keytab " + arguments.keytab, used.error());
  }
  return site;
}

}  // namespace hivemend
