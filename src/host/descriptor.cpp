#include "host/descriptor.h"

#include <unistd.h>

#include <cerrno>

namespace hivemend {

SharedDescriptor OwnDescriptor(int descriptor) {
  return {new int(descriptor), [](const int* owned) {
            close(*owned);
            delete owned;
          }};
}

std::expected<void, int> ReadFully(int descriptor, std::uint64_t offset, std::size_t size, char* buffer) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = pread(descriptor, buffer + done, size - done, static_cast<off_t>(offset + done));
    if (got == 0) return std::unexpected(0);
    if (got < 0 && errno != EINTR) return std::unexpected(errno);
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return {};
}

}  // namespace hivemend
