#include "base/codec.h"

#include <libdeflate.h>

#include <array>
#include <memory>
#include <span>

#include "base/arrow_codec.h"
#include "base/byte_cursor.h"

namespace hivemend {
namespace {

constexpr std::size_t kPieceSize = std::size_t{64} << 10;

// Setting a codec up costs more than decompressing an ORC footer with it.
Result<arrow::util::Codec*> ThreadCodec(Codec codec) {
  thread_local std::array<std::unique_ptr<arrow::util::Codec>, std::to_underlying(Codec::kXz) + 1> codecs;
  std::unique_ptr<arrow::util::Codec>& slot = codecs.at(std::to_underlying(codec));
  if (!slot) {
    HM_ASSIGN(slot, MakeCodec(codec));
  }
  return slot.get();
}

std::unexpected<Error> Damaged(Codec codec, std::string_view why) {
  return Invalid("damaged {} data ({})", NameOf(codec), why);
}

/// Gives the number of bytes written.
Result<std::size_t> DecompressBlock(Codec codec, std::string_view block, std::span<std::uint8_t> room) {
  HM_ASSIGN(arrow::util::Codec* const library, ThreadCodec(codec));
  const auto size = library->Decompress(std::ssize(block), Bytes(block), std::ssize(room), room.data());
  if (!size.ok()) return Damaged(codec, size.status().message());
  return static_cast<std::size_t>(*size);
}

/// The same for bare deflate, which is most of the time that an ORC footer takes. Arrow's zlib takes twice as long.
Result<std::size_t> InflateBlock(std::string_view block, std::span<std::uint8_t> room) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::size_t size = 0;
  if (libdeflate_deflate_decompress(inflater.get(), block.data(), block.size(), room.data(), room.size(), &size) !=
      LIBDEFLATE_SUCCESS)
    return Damaged(Codec::kDeflate, "a block does not inflate");
  return size;
}

/// Streams that carry their own framing.
class MemberReader {
 public:
  MemberReader(Codec codec, ByteSource source) : codec_(codec), input_(std::move(source)) {}

  Result<std::string> operator()() {
    std::string output(kPieceSize, '\0');
    while (true) {
      HM_ASSIGN(const std::string_view input, input_.Peek(1));
      if (!member_) {
        // Bare deflate has one member, after which some Avro writers leave part of a checksum.
        if (input.empty() || (std::exchange(started_, true) && codec_ == Codec::kDeflate)) return std::string();
        HM_TRY(StartMember());
      }
      const auto step = member_->Decompress(std::ssize(input), Bytes(input), std::ssize(output), Bytes(output));
      if (!step.ok()) return Damaged(codec_, step.status().message());
      input_.Skip(static_cast<std::size_t>(step->bytes_read));
      if (member_->IsFinished()) member_.reset();
      if (step->bytes_written > 0) return output.erase(static_cast<std::size_t>(step->bytes_written));
      if (member_ && step->bytes_read == 0) return Invalid("the {} data is cut off", NameOf(codec_));
    }
  }

 private:
  Status StartMember() {
    HM_ASSIGN(arrow::util::Codec* const library, ThreadCodec(codec_));
    auto made = library->MakeDecompressor();
    if (!made.ok()) return Unsupported("{}", made.status().message());
    member_ = std::move(made).ValueUnsafe();
    return {};
  }

  Codec codec_;
  ByteStream input_;
  bool started_ = false;
  std::shared_ptr<arrow::util::Decompressor> member_;
};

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

Result<std::unique_ptr<arrow::util::Codec>> MakeCodec(Codec codec, int level) {
  arrow::util::GZipCodecOptions options;
  options.compression_level = level;
  arrow::Compression::type type = arrow::Compression::GZIP;
  switch (codec) {
    case Codec::kGzip: break;
    case Codec::kZlib: options.gzip_format = arrow::util::GZipFormat::ZLIB; break;
    case Codec::kDeflate: options.gzip_format = arrow::util::GZipFormat::DEFLATE; break;
    case Codec::kBzip2: type = arrow::Compression::BZ2; break;
    case Codec::kSnappy: type = arrow::Compression::SNAPPY; break;
    case Codec::kLz4: type = arrow::Compression::LZ4; break;
    case Codec::kZstd: type = arrow::Compression::ZSTD; break;
    default: return Unsupported("hivemend cannot decompress {}", NameOf(codec));
  }
  auto made = arrow::util::Codec::Create(type, options);
  if (!made.ok()) return Unsupported("{}", made.status().message());
  return std::move(made).ValueUnsafe();
}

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
  return MemberReader(codec, std::move(source));
}

Result<std::string> DecompressAll(Codec codec, std::string_view bytes) {
  ByteStream stream(Decompressed(codec, SourceOf(std::string(bytes))));
  return stream.TakeRest().transform([](std::string_view plain) { return std::string(plain); });
}

Status AppendBareBlock(Codec codec, std::string_view block, std::size_t max_size, std::string& output) {
  if (codec == Codec::kZstd) {  // Arrow's one-shot Zstandard wants the exact size.
    ByteStream stream(Decompressed(codec, SourceOf(std::string(block))));
    HM_ASSIGN(const std::string_view plain, stream.Peek(max_size + 1));
    if (plain.size() > max_size) return Invalid("a zstd block is larger than the file says");
    output += plain;
    return {};
  }
  if (codec == Codec::kSnappy) max_size = std::min<std::size_t>(max_size, ByteCursor(block).Varint());
  thread_local std::string scratch;
  if (scratch.size() < max_size) scratch.resize(max_size);
  const std::span<std::uint8_t> room(Bytes(scratch), max_size);
  HM_ASSIGN(const std::size_t size,
            codec == Codec::kDeflate ? InflateBlock(block, room) : DecompressBlock(codec, block, room));
  output.append(scratch, 0, size);
  return {};
}

}  // namespace hivemend
