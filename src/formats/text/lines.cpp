#include "formats/text/lines.h"

#include <algorithm>
#include <map>

namespace hivemend {

Codec CodecBySuffix(std::string_view name) {
  static const std::map<std::string_view, Codec> codecs{
      {".gz", Codec::kGzip}, {".bz2", Codec::kBzip2}, {".deflate", Codec::kZlib}, {".snappy", Codec::kSnappy},
      {".lz4", Codec::kLz4}, {".zst", Codec::kZstd},  {".lzo", Codec::kLzo},      {".lzo_deflate", Codec::kLzo}};
  const auto found = codecs.find(name.substr(std::min(name.rfind('.'), name.size())));
  return found == codecs.end() ? Codec::kNone : found->second;
}

Codec CodecByMagic(std::string_view head) {
  if (head.starts_with("\x1F\x8B\x08")) return Codec::kGzip;
  if (head.starts_with("\x28\xB5\x2F\xFD")) return Codec::kZstd;
  return head.starts_with("BZh") && head.size() > 4 && head.substr(4).starts_with("1AY&SY") ? Codec::kBzip2
                                                                                            : Codec::kNone;
}

Status ReadLines(const InputFile& file, Codec codec, const RecordSink& sink) {
  ByteStream stream(Decompressed(codec, file.Source()));
  HM_ASSIGN(const std::string_view head, stream.Peek(3));
  if (head.starts_with("\xEF\xBB\xBF")) stream.Skip(3);
  for (std::size_t searched = 0;;) {
    const std::size_t wanted = searched + 2;  // One more than a CR, to see whether LF follows.
    HM_ASSIGN(const std::string_view bytes, stream.Peek(wanted));
    if (bytes.empty()) return {};
    const auto* const found =
        std::ranges::find_if(bytes.substr(searched), [](char c) { return c == '\n' || c == '\r'; });
    const auto end = static_cast<std::size_t>(found - bytes.begin());
    if (end + 1 >= bytes.size() && bytes.size() >= wanted) {
      searched = end;
      continue;
    }
    if (!sink(bytes.substr(0, end))) return {};
    stream.Skip(std::min(bytes.size(), end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1)));
    searched = 0;
  }
}

}  // namespace hivemend
