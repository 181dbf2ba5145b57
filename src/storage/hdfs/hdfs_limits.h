#pragma once

#include <span>

#include "storage/hdfs/webhdfs_client.h"
#include "storage/store.h"

namespace hivemend {

/// Refuses moves that would cross the edge of an encryption zone or exceed a quota. It only reads.
Status CheckHdfsMoves(WebHdfsClient& client, std::span<const PathMove> moves);

/// The same for new files below `path`, with as many replicas as the file `like` has.
Status CheckHdfsRoom(WebHdfsClient& client, const std::string& path, const Tally& tally, const std::string& like);

}  // namespace hivemend
