#pragma once

#include "cli/arguments.h"
#include "sql/lineage.h"
#include "sql/parsed_script.h"

namespace hivemend {

/// The scripts that `preview` was given: its files in order, and then each `-e`.
Result<std::vector<ParsedScript>> LoadScripts(const Arguments& arguments);

/// What `--sql-dir` and the declared consumers show. A script that cannot be read is listed as not checked.
Result<Lineage> LoadLineage(const Arguments& arguments);

/// Rewrites a script's file in one step, keeping its mode and any link to it.
Status SaveScript(const Script& script, std::vector<Edit> edits);

}  // namespace hivemend
