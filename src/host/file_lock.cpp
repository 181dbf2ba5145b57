#include "host/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "base/hash.h"

namespace hivemend {

Result<FileLock> TryFileLock(const std::string& path, std::string_view name) {
  const auto failure = [&] {
    return Fail(ErrorKind::kUnreadable, "cannot lock {}: {}", path, std::generic_category().message(errno));
  };
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return failure();
  FileLock lock = OwnDescriptor(descriptor);
  constexpr off_t kBeyondAnyData = off_t{1} << 61;
  struct flock range{.l_type = F_WRLCK,
                     .l_whence = SEEK_SET,
                     .l_start = kBeyondAnyData + static_cast<off_t>(Hash(name) >> 4),
                     .l_len = 1};
  constexpr int kLockOpenFile = 37;  // F_OFD_SETLK, which the headers of glibc 2.17 lack.
  // A kernel before 3.15 has only the process's locks, which closing any descriptor of the file gives up.
  if (fcntl(descriptor, kLockOpenFile, &range) == 0 || (errno == EINVAL && fcntl(descriptor, F_SETLK, &range) == 0))
    return lock;
  if (errno == EAGAIN || errno == EACCES) return nullptr;
  return failure();
}

}  // namespace hivemend
