#include "cli/options/configuration.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/wording.h"
#include "cli/options/config_file.h"

namespace hivemend {

namespace {

/// A file that is only found could be planted in a shared folder, to send a password elsewhere or to shorten a
/// retention.
Status CheckIsOwn(const std::string& path) {
  for (const auto look : {lstat, stat}) {
    struct stat status{};
    if (look(path.c_str(), &status) != 0) continue;
    const bool is_open = S_ISREG(status.st_mode) && (status.st_mode & S_IWOTH) != 0;
    if (is_open || (status.st_uid != geteuid() && status.st_uid != 0))
      return Invalid("./{0} {1}; if you trust it, name it with --config {0}", path,
                     is_open ? "may be written by any user" : "belongs to another user");
  }
  return {};
}

/// A relative path counts from the file's own directory.
std::string Rebased(const Option& option, std::string value, const std::filesystem::path& directory) {
  if (option.Has(Trait::kPath) && !value.contains("://") && value != "-") return directory / value;
  for (std::size_t equals = value.find('='); option.Has(Trait::kMapping) && equals != std::string::npos;
       equals = value.find('=', equals + 1)) {
    const std::filesystem::path target = directory / value.substr(equals + 1);
    if (std::error_code failed; std::filesystem::is_directory(target, failed))
      return value.replace(equals + 1, std::string::npos, target.string());
  }
  return value;
}

Status SetFromFile(Command& command, const Commands& commands, const ConfigFile::Option& given,
                   const std::string& path) {
  Strings known;
  bool suits_another = false;  // Such as `depth = "data"`, which only a check takes.
  for (const std::unique_ptr<Command>& each : commands) {
    for (const Option& option : each->options.all()) {
      if (!option.Has(Trait::kInFile)) continue;
      known.push_back(option.Name());
      suits_another = suits_another || (known.back() == given.name && !given.values.empty() &&
                                        Contains(option.spec.choices, given.values[0]));
    }
  }
  if (!Contains(known, given.name)) return Invalid("{}", NoSuch("option", given.name, known));
  Option* option = command.options.Find(given.name);
  if (option == nullptr || !option->Has(Trait::kInFile) || option->Has(Trait::kNotTyped) || !option->values.empty())
    return {};
  if (suits_another && !Contains(option->spec.choices, given.values[0])) return {};
  if (option->Has(Trait::kRunsCommand) && command.configuration_file.empty())
    return Invalid(
        "it has a hook, and a file that was not named with --config must not run commands or send alerts; name it with "
        "--config {}",
        path);
  Strings values;
  for (const std::string& value : given.values)
    values.push_back(Rebased(*option, value, std::filesystem::path(path).parent_path()));
  option->is_from_file = true;
  return option->Set(std::move(values));
}

}  // namespace

Status ApplyConfiguration(Command& command, const Commands& commands) {
  std::error_code failed;
  const bool is_found = command.configuration_file.empty() && std::filesystem::exists("hivemend.toml", failed);
  const std::string path = is_found ? "hivemend.toml" : command.configuration_file;
  if (!command.reads_configuration || path.empty()) return {};
  if (is_found) HM_TRY(CheckIsOwn(path));
  HM_ASSIGN(ConfigFile config, ConfigFile::Read(path));
  std::vector<Setting>& settings = command.connection.site.settings;
  settings.insert_range(settings.begin(), config.settings);
  command.configuration_read = path;
  command.teams.teams = std::move(config.teams);
  command.rules.ignores = std::move(config.ignores);
  command.scan.consumers = std::move(config.consumers);
  for (const ConfigFile::Option& given : config.options) {
    if (const Status set = SetFromFile(command, commands, given, path); !set) return Within(path, set.error());
  }

  // The file's engine settings are for the file's engines.
  const Option& engines = command.options.At("engine");
  Option& engine_settings = command.options.At("set");
  if (engine_settings.is_from_file && !engines.is_from_file && !engines.values.empty()) {
    std::erase_if(engine_settings.values,
                  [&](const std::string& each) { return !Contains(engines.values, each.substr(0, each.find(':'))); });
    command.scan.switches = engine_settings.values;
  }
  return {};
}

}  // namespace hivemend
