#include "formats/orc/proto.h"

#include <algorithm>

namespace hivemend {

std::uint64_t ProtoNumber(std::string_view message, std::uint64_t id) {
  std::uint64_t number = 0;
  ForEachField(message, [&](const ProtoField& field) { number = field.id == id ? field.number : number; });
  return number;
}

std::vector<std::uint64_t> ProtoNumbers(std::string_view message, std::uint64_t id) {
  std::vector<std::uint64_t> numbers;
  ForEachField(message, [&](const ProtoField& field) {
    if (field.id != id) return;
    if (field.bytes.begin() == nullptr) numbers.push_back(field.number);
    for (ByteCursor packed(field.bytes); !packed.AtEnd();) numbers.push_back(packed.Varint());
  });
  return numbers;
}

std::vector<std::string_view> ProtoParts(std::string_view message, std::uint64_t id) {
  std::vector<std::string_view> parts;
  ForEachField(message, [&](const ProtoField& field) {
    if (field.id == id) parts.push_back(field.bytes);
  });
  return parts;
}

void ProtoWriter::Varint(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
  bytes_ += static_cast<char>(number);
}

ProtoWriter& ProtoWriter::Number(std::uint64_t id, std::uint64_t number) {
  Varint(id << 3);
  Varint(number);
  return *this;
}

ProtoWriter& ProtoWriter::Numbers(std::uint64_t id, const std::vector<std::uint64_t>& numbers) {
  ProtoWriter packed;
  for (const std::uint64_t number : numbers) packed.Varint(number);
  return numbers.empty() ? *this : Part(id, packed.bytes_);
}

ProtoWriter& ProtoWriter::Real(std::uint64_t id, double number) {
  Varint(id << 3 | 1);
  bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  return *this;
}

ProtoWriter& ProtoWriter::Part(std::uint64_t id, std::string_view bytes) {
  Varint(id << 3 | 2);
  Varint(bytes.size());
  bytes_ += bytes;
  return *this;
}

ProtoWriter& ProtoWriter::AllBut(std::initializer_list<std::uint64_t> ids, std::string_view message) {
  const char* start = message.begin();
  ForEachField(message, [&](const ProtoField& field) {
    if (!std::ranges::contains(ids, field.id)) bytes_.append(start, field.end);
    start = field.end;
  });
  return *this;
}

}  // namespace hivemend
