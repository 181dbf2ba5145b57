#include "host/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace hivemend {
namespace {

std::unexpected<Error> CannotWrite(std::string_view name) {
  return Fail(ErrorKind::kUnreadable, "cannot write {}: {}", name, std::generic_category().message(errno));
}

Status WriteAll(int descriptor, std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EPIPE) break;  // The reader, such as `head`, has seen enough.
    if (written < 0 && errno != EINTR) return CannotWrite(name);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

Status WriteInPlace(const std::string& path, std::string_view text, std::string_view name, int how = O_TRUNC,
                    mode_t mode = 0) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | how, mode);
  if (descriptor < 0) return CannotWrite(name);
  Status status = WriteAll(descriptor, text, name);
  if (close(descriptor) != 0 && status) return CannotWrite(name);
  return status;
}

}  // namespace

Status MakeDirectories(std::string_view path) {
  std::error_code failed;
  std::filesystem::create_directories(path, failed);
  return failed ? Invalid("cannot make {}: {}", path, failed.message()) : Status();
}

Status ReplaceFile(const std::string& path, mode_t mode, const std::function<Status(const std::string&)>& fill) {
  const std::string scratch = fmt::format("{}.{}.tmp", path, getpid());
  const int descriptor = open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return CannotWrite(path);
  close(descriptor);
  Status status = fill(scratch);
  if (status && std::rename(scratch.c_str(), path.c_str()) != 0) status = CannotWrite(path);
  if (!status) unlink(scratch.c_str());
  return status;
}

Status WriteOutput(const std::string& path, std::string_view text, Readers readers) {
  const mode_t allowed = readers == Readers::kOwner ? 0700 : 0777;
  if (path.empty() || path == "-") return WriteAll(STDOUT_FILENO, text, "to standard output");
  struct stat existing{};
  const bool exists = lstat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {  // A device, pipe or link stays one.
    const bool leads_to_file = stat(path.c_str(), &existing) == 0 && S_ISREG(existing.st_mode);
    if (leads_to_file && (existing.st_mode & 0777 & ~allowed) != 0 &&
        chmod(path.c_str(), existing.st_mode & allowed) != 0)
      return CannotWrite(path);
    return WriteInPlace(path, text, path);
  }
  return ReplaceFile(path, (exists ? existing.st_mode : 0666) & allowed,
                     [&](const std::string& scratch) { return WriteInPlace(scratch, text, path); });
}

Status AppendOutput(const std::string& path, std::string_view text, Readers readers) {
  if (path.empty() || path == "-") return WriteOutput(path, text);
  return WriteInPlace(path, text, path, O_APPEND | O_CREAT, readers == Readers::kOwner ? 0600 : 0666);
}

}  // namespace hivemend
