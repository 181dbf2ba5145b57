#pragma once

#include "cli/spark/job.h"
#include "operations/shards.h"
#include "repair/run/copier.h"

namespace hivemend {

// The driver's end of each kind of task. commands/task.cpp is the executor's.

inline constexpr const char* kMetastoreFile = "metastore.db";
inline constexpr const char* kPlanFile = "plan.json";

Json CopyJobJson(const CopyJob& job);
CopyJob CopyJobFrom(const Json& json);

/// The shards read the session's own copy of the metastore, so they see one moment and put no load on the server.
Result<std::vector<ShardPart>> RunShardsOnSpark(const Command& command, const SparkOptions& spark, const Json& question,
                                                const Session& session);

/// `sandbox` is as for FileAccess.
CopyService CopiesOnSpark(const Command& command, const SparkOptions& spark, const Plan& plan,
                          std::optional<std::string> sandbox);

}  // namespace hivemend
