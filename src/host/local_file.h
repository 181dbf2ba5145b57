#pragma once

#include <string>

#include "base/byte_stream.h"

namespace hivemend {

/// A local file or pipe. "-" is standard input.
Result<ByteSource> OpenLocalSource(const std::string& path);

/// A whole file as UTF-8 with plain line ends. A byte-order mark may say that it is UTF-16.
Result<std::string> ReadTextFile(const std::string& path);

}  // namespace hivemend
