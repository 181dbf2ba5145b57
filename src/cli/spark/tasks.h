#pragma once

#include "cli/shard_part.h"
#include "repair/run/copier.h"

namespace hivemend {

// The driver's end of each kind of task. commands/task.cpp is the executor's.

inline constexpr const char* kMetastoreFile = "metastore.db";
inline constexpr const char* kPlanFile = "plan.json";

Json CopyJobJson(const CopyJob& job);
CopyJob CopyJobFrom(const Json& json);

/// The shards read the session's own copy of the metastore, so they see one moment and put no load on the server.
Result<std::vector<ShardPart>> RunShardsOnSpark(const Arguments& arguments, const Session& session);

/// `sandbox` is as for FileAccess.
CopyService CopiesOnSpark(const Arguments& arguments, const Plan& plan, std::optional<std::string> sandbox);

}  // namespace hivemend
