#include "operations/scripts.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/byte_stream.h"
#include "base/wording.h"
#include "host/local_file.h"
#include "host/output_file.h"
#include "sql/dbt.h"
#include "sql/host/embedded_sql.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

Result<Parameters> VariablesOf(const ScriptOptions& options, const std::string& path) {
  Parameters variables;
  for (const std::string& text : options.variables) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) return Invalid("--var {}: expected NAME=VALUE", text);
    variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  for (const std::string& text : options.file_variables) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=', colon);
    if (equals == std::string::npos || equals == colon + 1)
      return Invalid("--file-var {}: expected GLOB:NAME=VALUE", text);
    if (GlobMatches("*/" + text.substr(0, colon), "/" + path) || GlobMatches(text.substr(0, colon), path))
      variables[text.substr(colon + 1, equals - colon - 1)] = text.substr(equals + 1);
  }
  return variables;
}

Result<std::string> ReadBytes(const std::string& path, std::size_t most) {
  HM_ASSIGN(ByteSource source, OpenLocalSource(path));
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view bytes, stream.Peek(most));
  return std::string(bytes.substr(0, most));
}

bool IsSqlFile(const fs::path& path) {
  const std::string name = Lower(path.filename().string());
  return std::ranges::any_of(std::array{".sql", ".hql", ".hiveql", ".q", ".ddl", ".sql.j2", ".hql.j2", ".sql.jinja"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

bool IsManifest(const fs::path& path) { return path.filename() == "manifest.json"; }

bool IsInDbtProject(const fs::path& path) {
  std::error_code failed;
  for (fs::path at = path; at.has_relative_path(); at = at.parent_path()) {
    if (Contains({"models", "snapshots", "tests", "analyses"}, at.filename().string()) &&
        fs::exists(at.parent_path() / "dbt_project.yml", failed))
      return true;
  }
  return false;
}

/// A program that cannot hold SQL is none.
bool IsScript(const fs::path& path) {
  if (IsSqlFile(path) || (IsManifest(path) && path.parent_path().filename() == "target")) return true;
  std::error_code failed;
  if (!fs::is_regular_file(path, failed) || (path.has_extension() && !HostLanguageOf(path.string(), ""))) return false;
  const Result<std::string> start = ReadBytes(path, 100);
  return start && HostLanguageOf(path.string(), *start) && MayHoldSql(ReadBytes(path, Script::kMaxBytes).value_or(""));
}

/// By name. Hidden directories, installed packages, dbt's output and links to directories are not entered.
Result<Strings> ScriptsUnder(const std::string& directory) {
  std::error_code failed;
  if (fs::is_regular_file(directory, failed)) return Strings{directory};
  Strings paths;
  for (fs::recursive_directory_iterator at(directory, failed), end; !failed && at != end; at.increment(failed)) {
    const std::string name = at->path().filename();
    std::error_code ignored;
    const bool is_dbts =
        Contains({"compiled", "run"}, name) && fs::exists(at->path().parent_path() / "manifest.json", ignored);
    if (name.starts_with('.') || is_dbts || Contains({"site-packages", "node_modules", "dbt_packages"}, name)) {
      at.disable_recursion_pending();
    } else if (!at->is_directory(ignored) && IsScript(at->path())) {
      paths.push_back(at->path());
    }
  }
  if (failed) return Invalid("{}: {}", directory, failed.message());
  if (paths.empty()) return Invalid("{}: it holds no .sql, .hql or .q file, and no program with SQL", directory);
  std::ranges::sort(paths);
  return paths;
}

/// Hive looks for it where it was started, which is not known: so here, and from the script's directory upwards.
Result<Script> OpenSourced(const std::string& path, const std::string& sourced_from, const ScriptOptions& options) {
  // Any other file of this machine would be quoted in findings.
  if (!IsSqlFile(path)) return Invalid("its name does not end as a script's does");
  std::error_code failed;
  fs::path found = path;
  for (fs::path above = sourced_from; above.has_relative_path() && !fs::is_regular_file(found, failed);) {
    above = above.parent_path();
    found = above / path;
  }
  if (!fs::is_regular_file(found, failed)) return Invalid("{} is not found", path);
  HM_ASSIGN(const std::string bytes, ReadBytes(found, Script::kMaxBytes + 1));
  return Script::Decode(found, bytes, options.encoding);
}

ParsedScript Parse(Script script, const Parameters& variables, const ScriptOptions& options, bool was_found) {
  return ParsedScript::From(
      std::move(script), variables,
      [&](const std::string& path, const std::string& from) { return OpenSourced(path, from, options); }, was_found);
}

/// A manifest gives a script for each model.
Result<std::vector<ParsedScript>> ReadScripts(const std::string& path, const ScriptOptions& options, bool was_found) {
  constexpr std::size_t kMaxManifestBytes = std::size_t{512} << 20;
  HM_ASSIGN(const Parameters variables, VariablesOf(options, path));
  HM_ASSIGN(const std::string bytes, ReadBytes(path, IsManifest(path) ? kMaxManifestBytes : Script::kMaxBytes + 1));
  if (IsManifest(path)) {
    HM_ASSIGN(const Json manifest, Json::Parse(bytes));
    return ParseDbtManifest(manifest, fs::path(path).parent_path().parent_path());
  }
  HM_ASSIGN(Script script, Script::Decode(path == "-" ? "(standard input)" : path, bytes, options.encoding));
  std::vector<ParsedScript> scripts;
  const bool is_model = IsSqlFile(path) && script.text().contains("{{") && IsInDbtProject(path);
  scripts.push_back(is_model ? ParseDbtModel(std::move(script), variables)
                             : Parse(std::move(script), variables, options, was_found));
  if (scripts[0].limit == ParsedScript::Limit::kTooLong)
    return Unsupported("it has over {} statements, which is the limit; split it",
                       Grouped(ParsedScript::kMaxStatements));
  return scripts;
}

/// The manifest knows each model's schema and alias, so its own file is left out.
void PreferManifests(std::vector<ParsedScript>& scripts) {
  std::set<fs::path> covered;
  for (const ParsedScript& each : scripts) {
    if (!each.model_file.empty()) covered.insert(fs::path(each.model_file).lexically_normal());
  }
  std::erase_if(scripts, [&](const ParsedScript& each) {
    return each.model_file.empty() && covered.contains(fs::path(each.script.name()).lexically_normal());
  });
}

}  // namespace

Result<std::vector<ParsedScript>> LoadScripts(const ScriptSources& sources, const ScriptOptions& options) {
  HM_ASSIGN(const Parameters variables, VariablesOf(options, "-e"));
  std::vector<ParsedScript> scripts;
  for (const std::string& given : sources.files) {
    std::error_code failed;
    HM_ASSIGN(const Strings paths, fs::is_directory(given, failed) ? ScriptsUnder(given) : Strings{given});
    for (const std::string& path : paths) {
      Result<std::vector<ParsedScript>> read = ReadScripts(path, options, path != given);
      if (!read) return Within(path, read.error());
      std::ranges::move(*read, std::back_inserter(scripts));
    }
  }
  PreferManifests(scripts);
  if (sources.statements.empty()) return scripts;
  HM_ASSIGN(Script script, Script::Decode("-e", Join(sources.statements, "\n;")));
  scripts.push_back(Parse(std::move(script), variables, options, false));
  return scripts;
}

Result<Lineage> LoadLineage(const ScriptOptions& options, const std::vector<DeclaredConsumer>& consumers,
                            const Strings& previewed) {
  HM_TRY(VariablesOf(options, ""));
  Lineage lineage(consumers);
  std::error_code failed;
  std::map<fs::path, std::string> names;
  for (const std::string& path : previewed) names[fs::weakly_canonical(path, failed)] = path;
  std::set<fs::path> seen;
  std::vector<ParsedScript> scripts;
  for (const std::string& directory : options.directories) {
    const Result<Strings> paths = ScriptsUnder(directory);
    if (!paths) return Invalid("--sql-dir {}", paths.error().message);
    for (const std::string& path : *paths) {
      const fs::path real = fs::weakly_canonical(path, failed);
      if (!seen.insert(real).second) continue;
      Result<std::vector<ParsedScript>> read =
          fs::is_regular_file(path, failed) ? ReadScripts(names.contains(real) ? names[real] : path, options, true)
                                            : Invalid("it is not a regular file");
      read ? void(std::ranges::move(*read, std::back_inserter(scripts)))
           : lineage.AddUnread(path, read.error().message);
    }
  }
  PreferManifests(scripts);
  for (const ParsedScript& script : scripts) lineage.AddScript(script);
  return lineage;
}

Status SaveScript(const Script& script, std::vector<Edit> edits) {
  HM_ASSIGN(const std::string bytes, script.Edited(std::move(edits)));
  std::error_code failed;
  const fs::path path = fs::canonical(script.name(), failed);
  if (failed || !fs::is_regular_file(path, failed)) return Invalid("it is not a regular file");
  const fs::perms mode = fs::status(path, failed).permissions();
  HM_TRY(WriteOutput(path, bytes));
  fs::permissions(path, mode, failed);  // The umask has had its say on the new file.
  return {};
}

}  // namespace hivemend
