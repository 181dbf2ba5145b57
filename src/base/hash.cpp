#include "base/hash.h"

#include <openssl/sha.h>
#include <xxhash.h>

#include <array>

#include "base/text.h"

namespace hivemend {

std::uint64_t Hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return EncodeHex({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace hivemend
