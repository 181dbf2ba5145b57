#pragma once

#include <memory>

#include "storage/hdfs/webhdfs_client.h"
#include "storage/store.h"

namespace hivemend {

std::unique_ptr<StoreWriter> MakeWebHdfsWriter(WebHdfsClient& client);

}  // namespace hivemend
