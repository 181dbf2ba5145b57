#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

/// Repeatable, but taking one word each time, so that it does not swallow the tables after it.
CLI::Option* AddList(CLI::App& command, const std::string& name, Strings& target, const std::string& help,
                     const std::string& shape) {
  return command.add_option(name, target, help)->allow_extra_args(false)->type_name(shape);
}

void AddCount(CLI::App& command, const std::string& name, std::optional<std::size_t>& target, const std::string& help) {
  const auto store = [&target](const std::string& text) {
    target = static_cast<std::size_t>(ParseInteger(text).value_or(0));
  };
  const auto check = [](const std::string& text) {
    return ParseInteger(text).value_or(-1) >= 0 ? "" : "expected a whole number, 0 or more";
  };
  command.add_option_function<std::string>(name, store, help)->type_name("N")->check(check);
}

// Every command accepts these, so that one set of options can be passed to all. Help shows those that it uses.
CLI::App& AddCommand(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
                     const Strings& uses) {
  CLI::App& command = *app.add_subcommand(name, help);
  const auto in = [&](const std::string& group) { return Contains(uses, group) ? "Options" : ""; };
  command
      .add_option("-m,--metastore", arguments.metastore,
                  "A mysqldump (.sql, .sql.gz, or - for standard input) or a snapshot")
      ->type_name("FILE")
      ->group(in("metastore"));
  AddList(command, "--map", arguments.mappings, "Reach locations under the prefix FROM in the directory TO; repeatable",
          "FROM=TO")
      ->group(in("files"));
  AddList(command, "--engine", arguments.engines, "The engines that read the tables; `hivemend engines` lists them",
          "E[,E]")
      ->delimiter(',')
      ->group(in("engines"));
  AddList(command, "--set", arguments.switches, "Set an engine's switch, by its real name", "E:KEY=VALUE")
      ->group(in("engines"));
  AddList(command, "--partition", arguments.partitions, "Only partitions that satisfy this, as in 'dt>=2024-05-20'",
          "EXPR")
      ->group(in("engines"));
  command.add_option("--format", arguments.format, "text (the default, unless -o ends in .json) or json")
      ->check(CLI::IsMember({"text", "json"}))
      ->group(in("report"));
  command.add_option("-o,--output", arguments.output, "Write to this file")->type_name("FILE");
  command.add_flag("--samples", arguments.samples, "Allow cell values in findings")->group(in("scan"));
  command.add_option("--jobs", arguments.jobs, "Threads; one for each core by default")
      ->check(CLI::Range(1, 1024))
      ->group(in("scan"));
  command
      .add_option("--state-dir", arguments.state_directory,
                  "Where to unpack a dump, in place of the temporary directory")
      ->type_name("DIR")
      ->group(in("metastore"));
  command.add_flag("--no-cache", "Nothing is cached between runs")->group("");
  command.callback([&arguments, name] { arguments.command = name; });
  return command;
}

void AddCheck(CLI::App& app, Arguments& arguments) {
  CLI::App& check = AddCommand(app, arguments, "check", "Find where metastore, files and engines disagree",
                               {"metastore", "files", "engines", "report", "scan"});
  check.add_option("tables", arguments.subjects,
                   "DB or DB.TABLE, with globs; none checks everything, orphans included");
  check.add_option("--depth", arguments.depth, "How far to look; footers by default")
      ->check(CLI::IsMember({"metastore", "listing", "footers"}));
  AddList(check, "--rule", arguments.rules, "Run only this rule; repeatable", "ID")->delimiter(',');
  AddList(check, "--skip-rule", arguments.skipped_rules, "Leave this rule out; repeatable", "ID")->delimiter(',');
  check.add_option("--baseline", arguments.baseline, "Report only what is new since this JSON report")
      ->type_name("OLD.json");
  check.add_option("--fail-on", arguments.fail_on, "Exit 1 from this severity up; warning by default")
      ->check(CLI::IsMember({"error", "warning", "note"}));
  AddCount(check, "--max-unchecked", arguments.max_unchecked,
           "Exit 3, findings or not, when more things than this could not be checked");
  check.add_flag("--notes", arguments.notes, "Show each note, and not only their counts");
}

void AddCommands(CLI::App& app, Arguments& arguments) {
  const auto subject = [&](CLI::App& command, const std::string& name, const std::string& help) {
    return command.add_option_function<std::string>(
        name, [&arguments](const std::string& text) { arguments.subjects = {text}; }, help);
  };
  subject(AddCommand(app, arguments, "demo", "Lay out a small sick warehouse and check it", {"report"}), "directory",
          "A new or empty directory; a temporary one by default");
  AddCheck(app, arguments);
  CLI::App& explain = AddCommand(app, arguments, "explain", "Show a table's metastore, files and engines side by side",
                                 {"metastore", "files", "engines", "report", "scan"});
  subject(explain, "table", "DB.TABLE")->required();
  AddCount(explain, "--rows", arguments.rows, "Sample rows to show of each layout; 2 by default");
  CLI::App& read = AddCommand(app, arguments, "read", "Show what SELECT * would return in one engine",
                              {"metastore", "files", "engines", "report"});
  subject(read, "table", "DB.TABLE")->required();
  AddCount(read, "--limit", arguments.rows, "Rows to show; 20 by default, 0 for all");
  CLI::App& inspect =
      AddCommand(app, arguments, "inspect", "Show a file's schema, statistics and streams", {"files", "report"});
  subject(inspect, "file", "A local file, or a location that --map reaches")->required();
  AddCount(inspect, "--rows", arguments.rows, "Rows to show; none by default");
  AddCommand(app, arguments, "snapshot", "Save the metastore as a SQLite file, which opens at once", {"metastore"})
      .get_option("--output")
      ->required();
  subject(AddCommand(app, arguments, "rules", "List the rules, or explain one", {"report"}), "rule", "A rule's name");
  AddCommand(app, arguments, "engines", "List the engines and how each reads", {"report"});
}

}  // namespace

std::variant<Arguments, ExitCode> ParseArguments(int count, const char* const* values) {
  Arguments arguments;
  CLI::App app("Finds where a Hive metastore, its files and its engines disagree.", "hivemend");
  app.set_version_flag("--version", "hivemend " HIVEMEND_VERSION);
  app.require_subcommand(1);
  app.footer("Exit codes: 0 clean, 1 findings, 2 could not run, 3 something could not be checked.");
  AddCommands(app, arguments);
  try {
    app.parse(count, values);
    return arguments;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<ExitCode>(app.exit(error));
    Strings commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    if (count < 2) {
      std::cerr << app.help();
    } else {
      const std::string first = values[1];
      const std::string why = Contains(commands, first) ? error.what()
                              : first.starts_with('-')  ? "the command comes first, then its options"
                                                        : NoSuch("command", first, commands);
      std::cerr << "hivemend: " << Printable(why) << "\nRun with --help for more.\n";
    }
    return ExitCode::kCouldNotRun;
  }
}

}  // namespace hivemend
