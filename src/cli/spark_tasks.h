#pragma once

#include "cli/shard_part.h"
#include "repair/run/copier.h"

namespace hivemend {

// The driver's end of each kind of task. TaskCommand is the executor's.

/// The shards read the session's own copy of the metastore, so they see one moment and put no load on the server.
Result<std::vector<ShardPart>> RunShardsOnSpark(const Arguments& arguments, const Session& session);

/// `sandbox` is as for FileAccess.
CopyService CopiesOnSpark(const Arguments& arguments, const Plan& plan, std::optional<std::string> sandbox);

}  // namespace hivemend
