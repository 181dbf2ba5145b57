#include "formats/avro/avro_writer.h"

#include "base/compressor.h"
#include "base/hash.h"

namespace hivemend {

AvroBytes& AvroBytes::Long(std::int64_t number) {
  auto rest = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
  for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
  bytes_ += static_cast<char>(rest);
  return *this;
}

AvroBytes& AvroBytes::Raw(std::string_view bytes) {
  bytes_ += bytes;
  return *this;
}

Result<std::string> AvroFile(const Json& schema, Parameters metadata, std::size_t count, std::string_view records) {
  metadata.insert({{"avro.schema", schema.Dump()}, {"avro.codec", "deflate"}});
  const std::string sync = DecodeHex(Sha256(records)).substr(0, 16);
  AvroBytes file;
  file.Raw("Obj\x01").Long(std::ssize(metadata));
  for (const auto& [key, value] : metadata) file.Text(key).Text(value);
  file.Long(0).Raw(sync);
  if (count == 0) return file.bytes();
  HM_ASSIGN(const std::string block, CompressAll(Codec::kDeflate, records));
  return file.Long(static_cast<std::int64_t>(count)).Text(block).Raw(sync).bytes();
}

}  // namespace hivemend
