#pragma once

// Protobuf messages as bytes. The ORC library keeps its generated classes to itself.

#include <initializer_list>
#include <string>
#include <vector>

#include "base/byte_cursor.h"

namespace hivemend {

struct ProtoField {
  std::uint64_t id = 0;
  std::uint64_t number = 0;
  std::string_view bytes;
  const char* end = nullptr;
};

template <typename Visit>
bool ForEachField(std::string_view message, Visit visit) {
  ByteCursor cursor(message);
  while (!cursor.AtEnd()) {
    const std::uint64_t tag = cursor.Varint();
    ProtoField field{.id = tag >> 3};
    switch (tag & 7) {
      case 0: field.number = cursor.Varint(); break;
      case 1: cursor.Take(8); break;
      case 2: field.bytes = cursor.Take(cursor.Varint()); break;
      case 5: cursor.Take(4); break;
      default: cursor.MarkFailed();
    }
    if (field.id == 0) cursor.MarkFailed();
    field.end = cursor.Rest().begin();
    if (cursor.ok()) visit(field);
  }
  return cursor.ok();
}

std::uint64_t ProtoNumber(std::string_view message, std::uint64_t id);
/// Those of a repeated field, packed or not.
std::vector<std::uint64_t> ProtoNumbers(std::string_view message, std::uint64_t id);
std::vector<std::string_view> ProtoParts(std::string_view message, std::uint64_t id);

/// A message that is being built.
class ProtoWriter {
 public:
  ProtoWriter& Number(std::uint64_t id, std::uint64_t number);
  ProtoWriter& Numbers(std::uint64_t id, const std::vector<std::uint64_t>& numbers);
  ProtoWriter& Real(std::uint64_t id, double number);
  ProtoWriter& Part(std::uint64_t id, std::string_view bytes);
  /// Every other field of a message, known or not.
  ProtoWriter& AllBut(std::initializer_list<std::uint64_t> ids, std::string_view message);

  const std::string& bytes() const { return bytes_; }

 private:
  void Varint(std::uint64_t number);

  std::string bytes_;
};

}  // namespace hivemend
