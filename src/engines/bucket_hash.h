#pragma once

#include "base/result.h"
#include "model/table.h"
#include "types/value.h"

namespace hivemend {

/// The check that Trino makes of each row of a bucketed table: that it hashes to its file's bucket. Only Hive's
/// first hash is modelled, over integers and strings; the rest fails as kUnsupported.
Status CheckRowBucket(const Table& table, const StorageDescriptor& storage, const Values& row,
                      std::int64_t file_bucket);

}  // namespace hivemend
