#include "cli/options/parsing.h"

#include <sys/stat.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/wording.h"
#include "cli/options/config_file.h"
#include "cli/options/definitions.h"
#include "cli/output.h"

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

/// Whether the file's value is for other commands than this one.
bool IsMeantForOthers(const std::string& command, const std::string& name, const std::string& value) {
  // What a nightly check looks at is no request to repair it.
  if (command.starts_with("plan") && Contains({"rule", "notes", "depth"}, name)) return true;
  if (name == "partition")
    return Contains({"plan alter", "plan reorder", "plan rename", "plan clean", "rehearse"}, command);
  if (name == "depth") return value == "data" && command != "check";
  if (name != "format") return false;
  return value == "markdown" ? command != "history"
                             : Contains({"html", "junit", "sarif", "prometheus"}, value) &&
                                   !Contains({"check", "merge", "preview"}, command);
}

/// What the command line leaves unsaid is taken from the file, through the same checks.
Status ApplyConfigFile(CLI::App& app, Arguments& arguments) {
  std::error_code failed;
  const bool looks = !Contains({"demo", "rules", "engines", "task", "usage"}, arguments.command);
  const std::string path =
      arguments.config.empty() && std::filesystem::exists("hivemend.toml", failed) ? "hivemend.toml" : arguments.config;
  if (!looks || path.empty()) return {};
  if (arguments.config.empty()) HM_TRY(CheckIsOwn(path));
  HM_ASSIGN(ConfigFile config, ConfigFile::Read(path));
  arguments.settings = std::move(config.settings);
  arguments.ignores = std::move(config.ignores);
  arguments.consumers = std::move(config.consumers);
  Strings known;
  for (const char* command : {"check", "preview"}) {
    for (const CLI::Option* option : app.get_subcommand(command)->get_options())
      known.append_range(option->get_lnames());
  }
  std::erase_if(known, [](const std::string& name) {
    return Contains({"help", "config", "output", "execute", "fix", "shard"}, name);
  });
  known.append_range(Strings{"batch-size", "settle", "before", "after", "also-metastore", "quarantine", "quiet-for",
                             "retention", "backup-table"});
  CLI::App* chosen = &app;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands()[0];
  for (const auto& [name, values] : config.options) {
    if (!Contains(known, name)) return Invalid("{}: {}", path, NoSuch("option", name, known));
    CLI::Option* option = chosen->get_option_no_throw("--" + name);
    if (option == nullptr || !option->empty() || values.empty()) continue;
    if (IsMeantForOthers(arguments.command, name, values[0])) continue;
    if (Contains({"before", "after", "spark-submit"}, name) && arguments.config.empty())
      return Invalid("{0} has a hook, and a file that is only found must not run commands; name it with --config {0}",
                     path);
    try {
      option->add_result(values)->run_callback();
    } catch (const CLI::ParseError& error) {
      return Invalid("{}: {}", path, error.what());
    }
    // The file's switches are for the file's engines.
    if (name == "set" && arguments.connection_options.contains(" --engine ")) {
      std::erase_if(arguments.switches, [&](const std::string& each) {
        return !Contains(arguments.engines, each.substr(0, each.find(':')));
      });
    }
  }
  return {};
}

Status Complete(CLI::App& app, Arguments& arguments) {
  arguments.connection_options = ConnectionOptions(arguments);
  HM_TRY(ApplyConfigFile(app, arguments));
  for (const std::string& text : arguments.conf) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) return Invalid("--conf: expected KEY=VALUE");
    const std::string key = text.substr(0, equals);
    if (IsSecretKey(key) || Lower(text).contains("password=")) {
      return Invalid("--conf {}: a secret here shows in the process list; put it in a site file or hivemend.toml", key);
    }
    arguments.settings.push_back({key, text.substr(equals + 1), "--conf"});
  }
  return {};
}

Strings CommandsOf(const CLI::App& app) {
  Strings commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) commands.push_back(command->get_name());
  }
  return commands;
}

std::string WhyRefused(const CLI::App& app, const Strings& words, const CLI::ParseError& error) {
  const CLI::App* command = app.get_subcommand_no_throw(words[0]);
  if (command == nullptr && words[0].starts_with('-')) return "the command comes first, then its options";
  if (command == nullptr) return NoSuch("command", words[0], CommandsOf(app));
  const Strings kinds = CommandsOf(*command);
  if (kinds.empty() || (words.size() > 1 && Contains(kinds, words[1]))) return error.what();
  return fmt::format("after `{}` comes one of {}", words[0], Join(kinds, ", "));
}

}  // namespace

std::variant<Arguments, ExitCode> ParseArguments(int count, const char* const* values) {
  Arguments arguments;
  CLI::App app;
  DefineCommandLine(app, arguments);
  try {
    app.parse(count, values);
    const Status completed = Complete(app, arguments);
    if (completed) return arguments;
    Complain(completed.error().message);
    return ExitCode::kCouldNotRun;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<ExitCode>(app.exit(error));
    if (count < 2) {
      Notify(app.help());
    } else {
      Complain(WhyRefused(app, {values + 1, values + count}, error));
      Notify("Run with --help for more.\n");
    }
    return ExitCode::kCouldNotRun;
  }
}

}  // namespace hivemend
