#pragma once

#include "storage/new_file.h"
#include "storage/s3/s3_bucket.h"

namespace hivemend {

// These two give the new object the ACL, tags, metadata, storage class and encryption of another.

Status CopyS3Object(const S3Bucket& bucket, const std::string& from, const S3Head& source, const std::string& to);

Status UploadS3Object(const S3Bucket& bucket, const std::string& like, const S3Head& model, const std::string& to,
                      const NewFile& file);

}  // namespace hivemend
