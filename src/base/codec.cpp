#include "base/codec.h"

#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>

#include <array>
#include <memory>
#include <span>

#include "base/byte_cursor.h"
#include "base/streams/module.h"

namespace hivemend {
namespace {

/// Gives the number of bytes written. Deflate is most of the time that an ORC footer takes, and zlib takes twice as
/// long.
std::optional<std::size_t> InflateBlock(std::string_view block, std::span<char> room) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::size_t size = 0;
  const libdeflate_result result =
      libdeflate_deflate_decompress(inflater.get(), block.data(), block.size(), room.data(), room.size(), &size);
  return result == LIBDEFLATE_SUCCESS ? std::optional(size) : std::nullopt;
}

std::optional<std::size_t> DecompressBlock(Codec codec, std::string_view block, std::span<char> room) {
  if (codec == Codec::kDeflate) return InflateBlock(block, room);
  std::size_t size = room.size();
  if (codec == Codec::kSnappy)
    return snappy_uncompress(block.data(), block.size(), room.data(), &size) == SNAPPY_OK ? std::optional(size)
                                                                                          : std::nullopt;
  if (codec == Codec::kLz4) {
    const int written =
        LZ4_decompress_safe(block.data(), room.data(), static_cast<int>(block.size()), static_cast<int>(size));
    return written < 0 ? std::nullopt : std::optional<std::size_t>(written);
  }
  thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  size = ZSTD_decompressDCtx(context.get(), room.data(), size, block.data(), block.size());
  return ZSTD_isError(size) == 0 ? std::optional(size) : std::nullopt;
}

/// Hadoop's block framing: the block's plain size, then length-prefixed chunks until that size is reached.
Result<std::string> NextHadoopBlock(Codec codec, ByteStream& input) {
  const auto length = [&] {
    return input.Take(4).transform([](std::string_view bytes) { return ByteCursor(bytes).BigEndian<std::uint32_t>(); });
  };
  std::string block;
  while (block.empty()) {
    HM_ASSIGN(const std::string_view ahead, input.Peek(1));
    if (ahead.empty()) break;
    HM_ASSIGN(const std::size_t plain_size, length());
    if (plain_size > ByteStream::kMaxRecord) return Invalid("not {} in Hadoop's block framing", NameOf(codec));
    while (block.size() < plain_size) {
      HM_ASSIGN(const std::size_t chunk_size, length());
      HM_ASSIGN(const std::string_view chunk, input.Take(chunk_size));
      HM_TRY(AppendBareBlock(codec, chunk, plain_size - block.size(), block));
    }
  }
  return block;
}

}  // namespace

std::string_view NameOf(Codec codec) {
  // As users know them: Hadoop calls a zlib stream "deflate", and ORC calls bare deflate "zlib".
  constexpr std::array kNames{"none", "gzip",    "deflate", "zlib", "bzip2",  "snappy",
                              "lz4",  "lz4_raw", "zstd",    "lzo",  "brotli", "xz"};
  return kNames.at(std::to_underlying(codec));
}

ByteSource Decompressed(Codec codec, ByteSource source) {
  if (codec == Codec::kNone) return source;
  if (codec == Codec::kSnappy || codec == Codec::kLz4) {
    return [codec, input = ByteStream(std::move(source))] mutable { return NextHadoopBlock(codec, input); };
  }
  return Module<StreamsModule>().decompressed(codec, std::move(source));
}

Result<std::string> DecompressAll(Codec codec, std::string_view bytes) {
  ByteStream stream(Decompressed(codec, SourceOf(std::string(bytes))));
  return stream.TakeRest().transform([](std::string_view plain) { return std::string(plain); });
}

Status AppendBareBlock(Codec codec, std::string_view block, std::size_t max_size, std::string& output) {
  if (codec != Codec::kDeflate && codec != Codec::kSnappy && codec != Codec::kLz4 && codec != Codec::kZstd)
    return Unsupported("hivemend cannot decompress {}", NameOf(codec));
  if (codec == Codec::kSnappy) max_size = std::min<std::size_t>(max_size, ByteCursor(block).Varint());
  thread_local std::string scratch;
  if (scratch.size() < max_size) scratch.resize(max_size);
  const std::optional<std::size_t> size = DecompressBlock(codec, block, {scratch.data(), max_size});
  if (!size)
    return Invalid("damaged {} data (a block does not decompress to the size that the file gives)", NameOf(codec));
  output.append(scratch, 0, *size);
  return {};
}

}  // namespace hivemend
