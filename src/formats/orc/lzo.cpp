#include "formats/orc/lzo.h"

#include <cstdint>
#include <stdexcept>

// liborc exports this, but installs no header for it. The other well-kept LZO library is under the GPL.
namespace orc {
std::uint64_t lzoDecompress(const char* block, const char* block_end, char* room, char* room_end);
}

namespace hivemend {

Status AppendLzoBlock(std::string_view block, std::size_t max_size, std::string& output) {
  std::string room(max_size, '\0');
  try {
    const char* const start = std::to_address(block.begin());
    output.append(room, 0, orc::lzoDecompress(start, start + block.size(), room.data(), room.data() + room.size()));
  } catch (const std::runtime_error& error) {
    return Invalid("damaged lzo data ({})", error.what());
  }
  return {};
}

}  // namespace hivemend
