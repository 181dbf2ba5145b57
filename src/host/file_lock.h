#pragma once

#include <string>

#include "base/result.h"
#include "host/descriptor.h"

namespace hivemend {

/// Held until it is destroyed or the process ends, however it ends.
using FileLock = SharedDescriptor;

/// Locks a name within an existing file, without touching the file's bytes or SQLite's own locks on it. Null if
/// another process holds that name.
Result<FileLock> TryFileLock(const std::string& path, std::string_view name);

}  // namespace hivemend
