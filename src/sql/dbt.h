#pragma once

#include "base/json.h"
#include "sql/parsed_script.h"

namespace hivemend {

/// Whether a file is a model or a macro of dbt's, going by its calls.
bool IsDbtFile(std::string_view text);

/// A model as one statement that makes its table. Its `ref`s are in the database that the variable `schema` names.
ParsedScript ParseDbtModel(Script script, const Parameters& variables);

/// The models of target/manifest.json, each under the name of its file below `project`.
Result<std::vector<ParsedScript>> ParseDbtManifest(const Json& manifest, const std::string& project);

}  // namespace hivemend
