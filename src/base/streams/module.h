#pragma once

#include "base/compressor.h"
#include "base/module.h"

namespace hivemend {

/// Arrow's codecs.
struct StreamsModule {
  static constexpr std::string_view kName = "streams";
  ByteSource (&decompressed)(Codec codec, ByteSource source);  ///< Of a codec that has its own framing.
  Result<Compressor> (&compressor)(Codec codec);
};

}  // namespace hivemend
