

#include <bit>

#include "base/streams/arrow_codec.h"

namespace hivemend {
namespace {

/// Hadoop's readers need a whole block in a buffer that may be as small as 64 KiB.
constexpr std::size_t kHadoopBlock = std::size_t{48} << 10;
/// Hadoop's own. Arrow's default of 9 takes several times as long.
constexpr int kDeflateLevel = 6;

std::unexpected<Error> CannotCompress(const arrow::Status& status) {
  return Invalid("cannot compress: {}", status.message());
}

void AppendBigEndian(std::string& output, std::size_t number) {
  const std::uint32_t swapped = std::byteswap(static_cast<std::uint32_t>(number));
  output.append(reinterpret_cast<const char*>(&swapped), sizeof swapped);
}

Result<std::string> InHadoopBlocks(arrow::util::Codec& codec, std::string_view plain) {
  std::string output;
  std::string packed(2 * kHadoopBlock, '\0');
  for (; !plain.empty(); plain.remove_prefix(std::min(plain.size(), kHadoopBlock))) {
    const std::string_view block = plain.substr(0, kHadoopBlock);
    const auto size = codec.Compress(std::ssize(block), Bytes(block), std::ssize(packed), Bytes(packed));
    if (!size.ok()) return CannotCompress(size.status());
    AppendBigEndian(output, block.size());
    AppendBigEndian(output, static_cast<std::size_t>(*size));
    output.append(packed, 0, static_cast<std::size_t>(*size));
  }
  return output;
}

Result<std::string> InOneMember(arrow::util::Compressor& member, std::string_view plain) {
  std::string output;
  std::string packed(std::size_t{256} << 10, '\0');
  for (bool ends = plain.empty(); ends;) {
    const auto step = member.End(std::ssize(packed), Bytes(packed));
    if (!step.ok()) return CannotCompress(step.status());
    output.append(packed, 0, static_cast<std::size_t>(step->bytes_written));
    ends = step->should_retry;
  }
  while (!plain.empty()) {
    const auto step = member.Compress(std::ssize(plain), Bytes(plain), std::ssize(packed), Bytes(packed));
    if (!step.ok()) return CannotCompress(step.status());
    output.append(packed, 0, static_cast<std::size_t>(step->bytes_written));
    plain.remove_prefix(static_cast<std::size_t>(step->bytes_read));
  }
  return output;
}

}  // namespace

Result<Compressor> MakeArrowCompressor(Codec codec) {
  const bool deflates = codec == Codec::kGzip || codec == Codec::kZlib;
  HM_ASSIGN(std::unique_ptr<arrow::util::Codec> library, deflates ? MakeCodec(codec, kDeflateLevel) : MakeCodec(codec));
  if (codec == Codec::kSnappy || codec == Codec::kLz4)
    return [library = std::move(library)](std::string_view plain) { return InHadoopBlocks(*library, plain); };
  auto member = library->MakeCompressor();
  if (!member.ok()) return CannotCompress(member.status());
  return [member = *std::move(member)](std::string_view plain) { return InOneMember(*member, plain); };
}

}  // namespace hivemend
