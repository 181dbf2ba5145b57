#include <array>

#include "base/streams/arrow_codec.h"
#include "base/streams/module.h"

namespace hivemend {
namespace {

constexpr std::size_t kPieceSize = std::size_t{64} << 10;

// Setting a codec up costs more than decompressing a small file with it.
Result<arrow::util::Codec*> ThreadCodec(Codec codec) {
  thread_local std::array<std::unique_ptr<arrow::util::Codec>, std::to_underlying(Codec::kXz) + 1> codecs;
  std::unique_ptr<arrow::util::Codec>& slot = codecs.at(std::to_underlying(codec));
  if (!slot) {
    HM_ASSIGN(slot, MakeCodec(codec));
  }
  return slot.get();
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
      if (!step.ok()) return Invalid("damaged {} data ({})", NameOf(codec_), step.status().message());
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

ByteSource ReadMembers(Codec codec, ByteSource source) { return MemberReader(codec, std::move(source)); }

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

HM_EXPORT(StreamsModule, streams){ReadMembers, MakeArrowCompressor};

}  // namespace hivemend
