#pragma once

#include "storage/s3_client.h"

namespace hivemend {

/// A bucket as a file system. `name` is how locations spell it.
std::unique_ptr<StoreReader> MakeS3Store(std::string name, std::unique_ptr<S3Client> client);

}  // namespace hivemend
