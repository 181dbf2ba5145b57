#pragma once

#include "base/json.h"
#include "cli/arguments.h"

namespace hivemend {

// Hands a command's arguments to another process: from a shard to `merge`, or from the driver to an executor. Neither
// holds a secret.

/// What a check looks at. Its shards must agree on all of it.
Json QuestionOf(const Arguments& arguments);
void ApplyQuestion(const Json& question, Arguments& arguments);

/// Where the metastore, the files and the scripts are.
Json PlacesOf(const Arguments& arguments);
/// Leaves alone what the arguments say already.
void ApplyPlaces(const Json& places, Arguments& arguments);

}  // namespace hivemend
