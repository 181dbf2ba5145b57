#include "cli/output_guard.h"

#include <algorithm>
#include <filesystem>

#include "operations/state_directory.h"

namespace hivemend {

Status CheckOutputSparesInputs(const Command& command) {
  namespace fs = std::filesystem;
  const std::string& given = command.output.path;
  if (given.empty() || given == "-") return {};
  std::error_code failed;
  const fs::path output = fs::weakly_canonical(fs::absolute(given, failed), failed);
  const auto refuse = [&](std::string_view what) {
    return Invalid("-o {} is {}, which it would replace", given, what);
  };
  const auto is = [&](const std::string& input) { return fs::equivalent(input, output, failed); };
  const std::string name = Lower(output.filename().string());
  if (name.starts_with("journal.db") || is(StateDirectory(command.connection) + "/journal.db"))
    return refuse("a journal");
  if (is(StateDirectory(command.connection) + "/history.db")) return refuse("the history of columns");
  if (!fs::is_regular_file(output, failed)) return {};
  if (is("hivemend.toml")) return refuse("the configuration file");

  const auto lies_in = [&](const std::string& directory) {
    return fs::is_directory(directory, failed) && IsWithin(output.string(), fs::canonical(directory, failed).string());
  };
  const auto ends_in = [&](const Strings& endings) {
    return std::ranges::any_of(endings, [&](const std::string& ending) { return name.ends_with(ending); });
  };
  // A mapping may be as wide as the whole disk, so an earlier report there can be replaced.
  const bool is_report = ends_in({".json", ".html", ".txt", ".md", ".xml", ".sarif", ".prom", ".sql", ".db"});
  for (const Option& option : command.options.all()) {
    for (const std::string& value : option.values) {
      if (option.Has(Trait::kPath) && (is(value) || (ends_in(option.spec.endings) && lies_in(value))))
        return refuse(fmt::format("one of the command's inputs ({})", option.Name()));
      if (option.Has(Trait::kMapping) && !is_report && lies_in(value.substr(value.rfind('=') + 1)))
        return refuse("a file of the warehouse");
    }
  }
  return {};
}

}  // namespace hivemend
