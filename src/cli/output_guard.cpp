#include "cli/output_guard.h"

#include <algorithm>
#include <filesystem>

#include "cli/state_directory.h"
#include "model/location.h"

namespace hivemend {

Status CheckOutputSparesInputs(const Arguments& arguments) {
  namespace fs = std::filesystem;
  if (arguments.output.empty() || arguments.output == "-") return {};
  std::error_code failed;
  const fs::path output = fs::weakly_canonical(fs::absolute(arguments.output, failed), failed);
  const auto refuse = [&](std::string_view what) {
    return Invalid("-o {} is {}, which it would replace", arguments.output, what);
  };
  const std::string name = output.filename();
  if (name.starts_with("journal.db") || fs::equivalent(output, StateDirectory(arguments) + "/journal.db", failed))
    return refuse("a journal");
  if (!fs::is_regular_file(output, failed)) return {};

  const auto is = [&](const std::string& input) { return fs::equivalent(input, output, failed); };
  const auto lies_in = [&](const std::string& directory) {
    return fs::is_directory(directory, failed) && IsWithin(output.string(), fs::canonical(directory, failed).string());
  };
  const auto ends_in = [&](const Strings& endings) { return Contains(endings, Lower(output.extension().string())); };
  Strings metastores = arguments.other_metastores;
  metastores.append_range(Strings{arguments.metastore, arguments.old_metastore, arguments.new_metastore});
  if (std::ranges::any_of(metastores, is) || (ends_in({".sql", ".gz"}) && std::ranges::any_of(metastores, lies_in)))
    return refuse("the metastore being read");
  const Strings settings{arguments.baseline, arguments.config.empty() ? "hivemend.toml" : arguments.config,
                         arguments.keytab, arguments.ca_file, arguments.password_file};
  if (std::ranges::any_of(arguments.subjects, is) || std::ranges::any_of(settings, is) ||
      (ends_in({".sql", ".hql", ".hiveql", ".q"}) && std::ranges::any_of(arguments.sql_directories, lies_in)) ||
      (ends_in({".conf", ".properties"}) || name.ends_with("-site.xml")
           ? std::ranges::any_of(arguments.conf_directories, lies_in)
           : false))
    return refuse("one of the command's inputs");
  // A mapping may be as wide as the whole disk, so an earlier report there can be replaced.
  const bool is_report = ends_in({".json", ".html", ".txt", ".md", ".xml", ".sarif", ".prom", ".sql", ".db"});
  const auto maps_to_it = [&](const std::string& mapping) { return lies_in(mapping.substr(mapping.rfind('=') + 1)); };
  return !is_report && std::ranges::any_of(arguments.mappings, maps_to_it) ? refuse("a file of the warehouse")
                                                                           : Status();
}

}  // namespace hivemend
