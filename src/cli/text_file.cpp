#include "cli/text_file.h"

#include "base/byte_stream.h"
#include "base/text.h"

namespace hivemend {

Result<std::string> ReadTextFile(const std::string& path) {
  const Result<std::string> text = OpenLocalSource(path).and_then([](ByteSource source) {
    return ByteStream(AsUtf8(std::move(source))).TakeRest().transform([](std::string_view bytes) {
      return ReplaceAll(ReplaceAll(bytes, "\r\n", "\n"), "\r", "\n");
    });
  });
  if (!text) return Fail(ErrorKind::kUnreadable, "{}: {}", path, text.error().message);
  return text;
}

}  // namespace hivemend
