#pragma once

#include "storage/objects/bucket_client.h"

namespace hivemend {

/// A bucket as a file system. `name` is how locations spell it.
std::unique_ptr<StoreReader> MakeObjectStore(std::string name, std::unique_ptr<BucketClient> client);

}  // namespace hivemend
