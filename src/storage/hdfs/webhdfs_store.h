#pragma once

#include "site/access.h"
#include "storage/hdfs/hdfs_sites.h"
#include "storage/store.h"

namespace hivemend {

/// HDFS through its NameNodes' WebHDFS, or through HttpFS. Nothing is contacted until it is used.
Result<std::unique_ptr<StoreReader>> MakeWebHdfsStore(const HdfsSite& site, const Access& access);

}  // namespace hivemend
