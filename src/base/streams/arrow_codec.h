#pragma once

// Arrow's types stop at the files that include this one.

#include <arrow/result.h>
#include <arrow/util/compression.h>

#include "base/compressor.h"

namespace hivemend {

/// `level` matters only to Deflate.
Result<std::unique_ptr<arrow::util::Codec>> MakeCodec(Codec codec,
                                                      int level = arrow::util::kUseDefaultCompressionLevel);

Result<Compressor> MakeArrowCompressor(Codec codec);

inline const std::uint8_t* Bytes(std::string_view text) { return reinterpret_cast<const std::uint8_t*>(text.begin()); }
inline std::uint8_t* Bytes(std::string& text) { return reinterpret_cast<std::uint8_t*>(text.data()); }

}  // namespace hivemend
