#pragma once

#include "sql/lineage.h"
#include "sql/parsed_script.h"

namespace hivemend {

/// How scripts are read, and where those lie that show who reads and fills the tables.
struct ScriptOptions {
  Strings directories;
  Strings variables;       ///< NAME=VALUE
  Strings file_variables;  ///< GLOB:NAME=VALUE
  std::string encoding;    ///< Of files with no byte-order mark; empty for UTF-8.
};

/// SQL that the user hands over: files or directories in order, and then statements.
struct ScriptSources {
  Strings files;
  Strings statements;
};

Result<std::vector<ParsedScript>> LoadScripts(const ScriptSources& sources, const ScriptOptions& options);

/// What the directories and the declared consumers show. A script that cannot be read is listed as not checked, and
/// one that is among `previewed` goes by the name that it has there.
Result<Lineage> LoadLineage(const ScriptOptions& options, const std::vector<DeclaredConsumer>& consumers,
                            const Strings& previewed);

/// Rewrites a script's file in one step, keeping its mode and any link to it.
Status SaveScript(const Script& script, std::vector<Edit> edits);

}  // namespace hivemend
