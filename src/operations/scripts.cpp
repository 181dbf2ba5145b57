#include "operations/scripts.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/byte_stream.h"
#include "host/local_file.h"
#include "host/output_file.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

Result<Parameters> VariablesOf(const ScriptOptions& options) {
  Parameters variables;
  for (const std::string& text : options.variables) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) return Invalid("--var {}: expected NAME=VALUE", text);
    variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return variables;
}

Result<Script> ReadScript(const std::string& path, const ScriptOptions& options) {
  HM_ASSIGN(ByteSource source, OpenLocalSource(path));
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view bytes, stream.Peek(Script::kMaxBytes + 1));
  return Script::Decode(path == "-" ? "(standard input)" : path, std::string(bytes), options.encoding);
}

bool IsScript(const fs::path& path) {
  const std::string name = Lower(path.filename().string());
  return std::ranges::any_of(std::array{".sql", ".hql", ".hiveql", ".q", ".sql.j2", ".hql.j2", ".sql.jinja"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

/// By name. Hidden directories, and links to directories, are not entered.
Result<Strings> ScriptsUnder(const std::string& directory) {
  std::error_code failed;
  if (fs::is_regular_file(directory, failed)) return Strings{directory};
  Strings paths;
  for (fs::recursive_directory_iterator at(directory, failed), end; !failed && at != end; at.increment(failed)) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code ignored; IsScript(at->path()) && !at->is_directory(ignored)) {
      paths.push_back(at->path());
    }
  }
  if (failed) return Invalid("{}: {}", directory, failed.message());
  if (paths.empty()) return Invalid("{}: it holds no .sql, .hql or .q file", directory);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Result<std::vector<ParsedScript>> LoadScripts(const ScriptSources& sources, const ScriptOptions& options) {
  HM_ASSIGN(const Parameters variables, VariablesOf(options));
  std::vector<ParsedScript> scripts;
  for (const std::string& given : sources.files) {
    std::error_code failed;
    HM_ASSIGN(const Strings paths, fs::is_directory(given, failed) ? ScriptsUnder(given) : Strings{given});
    for (const std::string& path : paths) {
      Result<Script> script = ReadScript(path, options);
      if (!script) return Within(path, script.error());
      scripts.push_back(ParsedScript::From(*std::move(script), variables));
    }
  }
  if (sources.statements.empty()) return scripts;
  HM_ASSIGN(Script script, Script::Decode("-e", Join(sources.statements, "\n;")));
  scripts.push_back(ParsedScript::From(std::move(script), variables));
  return scripts;
}

Result<Lineage> LoadLineage(const ScriptOptions& options, const std::vector<DeclaredConsumer>& consumers,
                            const Strings& previewed) {
  HM_ASSIGN(const Parameters variables, VariablesOf(options));
  Lineage lineage(consumers);
  std::error_code failed;
  std::map<fs::path, std::string> names;
  for (const std::string& path : previewed) names[fs::weakly_canonical(path, failed)] = path;
  std::set<fs::path> seen;
  for (const std::string& directory : options.directories) {
    const Result<Strings> paths = ScriptsUnder(directory);
    if (!paths) return Invalid("--sql-dir {}", paths.error().message);
    for (const std::string& path : *paths) {
      const fs::path real = fs::weakly_canonical(path, failed);
      if (!seen.insert(real).second) continue;
      Result<Script> script = fs::is_regular_file(path, failed)
                                  ? ReadScript(names.contains(real) ? names[real] : path, options)
                                  : Invalid("it is not a regular file");
      script ? lineage.AddScript(ParsedScript::From(*std::move(script), variables))
             : lineage.AddUnread(path, script.error().message);
    }
  }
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
