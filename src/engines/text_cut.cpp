#include "engines/text_cut.h"

#include <algorithm>

#include "base/unicode.h"

namespace hivemend {
namespace {

/// How many bytes the first character has, or has before it breaks off.
std::size_t SequenceSize(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4) return 1;
  const std::size_t full = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const int second = bytes.size() > 1 ? static_cast<unsigned char>(bytes[1]) : 0;
  if ((lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F)) return 1;
  std::size_t size = 1;
  while (size < std::min(full, bytes.size()) && !StartsCharacter(bytes[size])) ++size;
  return size;
}

}  // namespace

std::size_t CountLeadBytes(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, StartsCharacter));
}

bool OverrunsWhenCut(std::string_view text, const Type& type) {
  return type.IsText() && type.precision > 0 && std::cmp_greater(text.size(), type.precision) &&
         std::cmp_less(CountLeadBytes(text), type.precision);
}

Value CutWithinBuffer(const BufferedBytes& text, const Type& type) {
  std::string_view kept = text.View();
  if (type.precision > 0 && std::cmp_greater(kept.size(), type.precision)) {
    const std::string_view onward = std::string_view(text.buffer->bytes).substr(text.offset);
    int left = type.precision;
    const auto* const cut =
        std::ranges::find_if(onward, [&](char byte) { return StartsCharacter(byte) && left-- == 0; });
    if (cut != onward.end()) kept = {onward.begin(), cut};
  }
  if (type.kind == Kind::kChar) kept = kept.substr(0, kept.find_last_not_of(' ') + 1);
  return {std::string(kept)};
}

std::string AsJavaString(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view sequence = bytes.substr(0, SequenceSize(bytes));
    text += IsUtf8(sequence) ? sequence : "\uFFFD";
    bytes.remove_prefix(sequence.size());
  }
  return text;
}

bool HasEncodedSurrogate(std::string_view bytes) {
  const auto starts_one = [](char lead, char next) { return lead == '\xED' && (next & 0xE0) == 0xA0; };
  return std::ranges::adjacent_find(bytes, starts_one) != bytes.end();
}

}  // namespace hivemend
