#include "cli/arguments.h"

#include "base/wording.h"
#include "model/location.h"

namespace hivemend {

std::string OptionText(std::string_view name, const Strings& values) {
  std::string text;
  for (const std::string& value : values) {
    if (!value.empty()) text += fmt::format(" {} {}", name, ShellQuoted(WithoutCredentials(value)));
  }
  return text;
}

std::string ConnectionOptions(const Arguments& arguments) {
  return OptionText("-m", {arguments.metastore}) + OptionText("--map", arguments.mappings) +
         OptionText("--engine", {Join(arguments.engines, ",")}) + OptionText("--set", arguments.switches) +
         OptionText("--config", {arguments.config}) + OptionText("--sql-dir", arguments.sql_directories) +
         OptionText("--conf-dir", arguments.conf_directories) + OptionText("--conf", arguments.conf) +
         OptionText("--keytab", {arguments.keytab}) + OptionText("--principal", {arguments.principal}) +
         OptionText("--ca-file", {arguments.ca_file}) + OptionText("--password-file", {arguments.password_file});
}

}  // namespace hivemend
