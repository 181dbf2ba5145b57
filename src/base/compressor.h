#pragma once

#include <functional>

#include "base/codec.h"

namespace hivemend {

/// Gives what to write for the next piece of a stream. An empty piece ends it.
using Compressor = std::move_only_function<Result<std::string>(std::string_view)>;

/// The reverse of Decompressed.
Result<Compressor> MakeCompressor(Codec codec);
Result<std::string> CompressAll(Codec codec, std::string_view bytes);

}  // namespace hivemend
