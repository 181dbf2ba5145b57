#include "host/local_file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "base/charset.h"
#include "base/text.h"
#include "base/wording.h"

namespace hivemend {

namespace {

std::unexpected<Error> SystemFailure() {
  return Fail(errno == ENOENT ? ErrorKind::kAbsent : ErrorKind::kUnreadable, "{}",
              std::generic_category().message(errno));
}

}  // namespace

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

Result<std::string> ReadTextFile(const std::string& path) {
  std::error_code failed;
  if (const std::uintmax_t size = std::filesystem::file_size(path, failed); !failed && size > ByteStream::kMaxRecord)
    return Fail(ErrorKind::kUnreadable, "{}: it has {}, which is over the limit of {}", path, ByteSize(size),
                ByteSize(ByteStream::kMaxRecord));
  const Result<std::string> text = OpenLocalSource(path).and_then(AsUtf8).and_then([](ByteSource source) {
    return ByteStream(std::move(source)).TakeRest().transform([](std::string_view bytes) {
      return ReplaceAll(ReplaceAll(bytes, "\r\n", "\n"), "\r", "\n");
    });
  });
  if (!text) return Fail(ErrorKind::kUnreadable, "{}: {}", path, text.error().message);
  return text;
}

}  // namespace hivemend
