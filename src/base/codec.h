#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/byte_stream.h"
#include "base/result.h"

namespace hivemend {

enum class Codec : std::uint8_t {
  kNone,
  kGzip,
  kZlib,
  kDeflate,  ///< Deflate with no header, as inside ORC and Avro.
  kBzip2,
  kSnappy,
  kLz4,
  kLz4Raw,  ///< Parquet's later name for LZ4 without Hadoop's framing.
  kZstd,
  kLzo,
  kBrotli,
  kXz,
};

std::string_view NameOf(Codec codec);

/// Decompresses a stream as Hadoop's codec of that name writes it: Snappy and LZ4 in length-prefixed blocks, the
/// others in their own framing, several members in a row included.
ByteSource Decompressed(Codec codec, ByteSource source);
Result<std::string> DecompressAll(Codec codec, std::string_view bytes);

/// Appends one block that has no framing and yields at most `max_size` bytes.
Status AppendBareBlock(Codec codec, std::string_view block, std::size_t max_size, std::string& output);

}  // namespace hivemend
