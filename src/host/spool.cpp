#include "host/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "host/environment.h"

namespace hivemend {
namespace {

std::unexpected<Error> SpoolFailed(std::string_view action, std::string_view name, int code = errno) {
  return Invalid("cannot {} {}: {}", action, name, std::generic_category().message(code));
}

}  // namespace

Spool::Spool(int descriptor, std::string name) : descriptor_(OwnDescriptor(descriptor)), name_(std::move(name)) {}

Result<Spool> Spool::At(const std::string& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) return SpoolFailed("replace", path);
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) return SpoolFailed("create", path);
  return Spool(descriptor, path);
}

Result<Spool> Spool::Temporary() {
  const std::string directory = Environment("TMPDIR").empty() ? "/tmp" : Environment("TMPDIR");
  const std::string name = fmt::format("a working file in {} (TMPDIR)", directory);
  std::string path = directory + "/hivemend-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return SpoolFailed("create", name);
  unlink(path.c_str());
  return Spool(descriptor, name);
}

Status Spool::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return SpoolFailed("write", name_);
    bytes.remove_prefix(static_cast<std::size_t>(written));
    size_ += static_cast<std::uint64_t>(written);
  }
  return {};
}

Status Spool::ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const {
  const std::expected<void, int> read = ReadFully(descriptor(), offset, size, buffer);
  if (read) return {};
  if (read.error() == 0) return Invalid("{} is shorter than what was written to it", name_);
  return SpoolFailed("read", name_, read.error());
}

}  // namespace hivemend
