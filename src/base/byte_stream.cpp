#include "base/byte_stream.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/byte_cursor.h"
#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

Result<std::string> DecodeUtf16(ByteStream& stream, bool big_endian) {
  HM_ASSIGN(const std::string_view bytes, stream.Peek(4));
  ByteCursor cursor(bytes);
  const auto unit = [&] -> char32_t {
    return big_endian ? cursor.BigEndian<std::uint16_t>() : cursor.LittleEndian<std::uint16_t>();
  };
  std::string text;
  // A pair of surrogates may straddle the end of the buffer, so the last unit waits for the next call.
  while (cursor.Rest().size() >= 4 || (text.empty() && !cursor.AtEnd())) {
    char32_t code_point = unit();
    if (code_point >= 0xD800 && code_point < 0xDC00)
      code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (unit() & 0x3FF);
    AppendUtf8(text, code_point);
  }
  if (!cursor.ok()) return Invalid("the UTF-16 text ends in the middle of a character");
  stream.Skip(bytes.size() - cursor.Rest().size());
  return text;
}

Result<ByteSource> ChooseDecoder(ByteSource source) {
  ByteStream stream(std::move(source));
  HM_ASSIGN(const std::string_view head, stream.Peek(3));
  const bool big_endian = head.starts_with("\xFE\xFF");
  if (big_endian || head.starts_with("\xFF\xFE")) {
    stream.Skip(2);
    return [stream = std::move(stream), big_endian] mutable { return DecodeUtf16(stream, big_endian); };
  }
  if (head.starts_with("\xEF\xBB\xBF")) stream.Skip(3);
  return std::move(stream).Release();
}

std::unexpected<Error> SystemFailure() {
  return Fail(errno == ENOENT ? ErrorKind::kAbsent : ErrorKind::kUnreadable, "{}",
              std::generic_category().message(errno));
}

}  // namespace

ByteSource SourceOf(std::string bytes) {
  return [bytes = std::move(bytes)] mutable -> Result<std::string> { return std::exchange(bytes, {}); };
}

Result<ByteSource> OpenLocalSource(const std::string& path) {
  const bool standard_input = path == "-";
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(standard_input ? stdin : std::fopen(path.c_str(), "rbe"),
                                                       standard_input ? std::ferror : std::fclose);
  if (!file) return SystemFailure();
  return [file = std::move(file)] -> Result<std::string> {
    std::string piece(std::size_t{256} << 10, '\0');
    piece.resize(std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) return SystemFailure();
    return piece;
  };
}

ByteSource AsUtf8(ByteSource source) {
  return [source = std::move(source), chosen = false] mutable -> Result<std::string> {
    if (!std::exchange(chosen, true)) {
      HM_ASSIGN(source, ChooseDecoder(std::exchange(source, SourceOf(""))));
    }
    return source();
  };
}

Result<std::string_view> ByteStream::Peek(std::size_t size) {
  while (buffer_.size() - start_ < size && !ended_) {
    if (buffer_.size() - start_ > kMaxRecord) return Unsupported("a record is longer than {}", ByteSize(kMaxRecord));
    HM_ASSIGN(const std::string piece, source_());
    ended_ = piece.empty();
    buffer_.erase(0, std::exchange(start_, 0)).append(piece);
  }
  return std::string_view(buffer_).substr(start_);
}

Result<std::string_view> ByteStream::Take(std::size_t size) {
  HM_ASSIGN(const std::string_view bytes, Peek(size));
  if (bytes.size() < size) return Invalid("the data ends in the middle of a record");
  Skip(size);
  return bytes.substr(0, size);
}

Result<std::string_view> ByteStream::TakeRest() {
  HM_ASSIGN(const std::string_view bytes, Peek(SIZE_MAX));
  Skip(bytes.size());
  return bytes;
}

ByteSource ByteStream::Release() && {
  return [buffered = buffer_.substr(start_), source = std::move(source_)] mutable -> Result<std::string> {
    if (!buffered.empty()) return std::exchange(buffered, {});
    return source();
  };
}

}  // namespace hivemend
