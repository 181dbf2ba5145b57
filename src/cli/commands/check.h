#pragma once

#include "cli/shard_part.h"

namespace hivemend {

/// A whole check, which takes from the parts whatever shards have done already.
Result<ExitCode> CheckAfter(const Arguments& arguments, std::vector<ShardPart> parts);

/// The report of the one shard that the arguments name.
Result<Report> CheckShard(const Arguments& arguments);

}  // namespace hivemend
