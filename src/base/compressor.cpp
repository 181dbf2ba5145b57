#include "base/compressor.h"

#include "base/streams/module.h"

namespace hivemend {

Result<Compressor> MakeCompressor(Codec codec) {
  if (codec == Codec::kNone) return [](std::string_view plain) -> Result<std::string> { return std::string(plain); };
  return Module<StreamsModule>().compressor(codec);
}

Result<std::string> CompressAll(Codec codec, std::string_view bytes) {
  HM_ASSIGN(Compressor compress, MakeCompressor(codec));
  HM_ASSIGN(const std::string body, bytes.empty() ? std::string() : compress(bytes));
  return compress("").transform([&](const std::string& end) { return body + end; });
}

}  // namespace hivemend
