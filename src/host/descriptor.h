#pragma once

#include <cstdint>
#include <expected>
#include <memory>

namespace hivemend {

/// An open file, closed when its last copy goes.
using SharedDescriptor = std::shared_ptr<const int>;

SharedDescriptor OwnDescriptor(int descriptor);

/// Reads exactly `size` bytes at an offset. Fails with the value of errno, or with 0 if the file ends first.
std::expected<void, int> ReadFully(int descriptor, std::uint64_t offset, std::size_t size, char* buffer);

}  // namespace hivemend
