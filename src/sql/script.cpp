#include "sql/script.h"

#include <algorithm>

#include "base/charset.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

constexpr std::size_t kBlock = 256;
constexpr std::size_t kContext = 100;
constexpr std::string_view kByteOrderMark = "\uFEFF";

std::size_t CountCharacters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, StartsCharacter));
}

bool MayHoldSecret(std::string_view line) {
  const std::string lower = Lower(line);
  const std::size_t scheme = lower.find("://");
  return lower.contains("password") || lower.contains("secret") ||
         (scheme != std::string::npos && lower.find('@', scheme) != std::string::npos);
}

}  // namespace

Result<Script> Script::Decode(std::string name, std::string bytes) {
  if (bytes.size() > kMaxBytes) return Unsupported("it is larger than {}", ByteSize(kMaxBytes));
  Script script;
  script.name_ = std::move(name);
  const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (!wide && bytes.contains('\0')) return Invalid("it is not text; UTF-16 needs a byte-order mark");
  if (wide || !IsUtf8(bytes)) {
    const std::string charset = !wide ? "GB18030" : bytes[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE";
    HM_ASSIGN(std::string text, ConvertToUtf8(bytes, charset));
    if (ConvertFromUtf8(text, charset) == bytes) {
      bytes = std::move(text);
      script.charset_ = charset;
    } else if (wide) {
      return Invalid("it starts as UTF-16 does, and is cut off or damaged");
    }
  }
  script.text_ = std::move(bytes);
  script.Index();
  return script;
}

void Script::Index() {
  line_starts_.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
  std::size_t characters = 0;
  for (std::size_t i = 0; i <= text_.size(); i += kBlock) {
    characters_before_block_.push_back(characters);
    characters += CountCharacters(Slice({i, i + kBlock}));
  }
}

std::size_t Script::CharactersBefore(std::size_t offset) const {
  return characters_before_block_[offset / kBlock] + CountCharacters(Slice({offset - offset % kBlock, offset}));
}

SourcePlace Script::PlaceOf(TextRange range) const {
  const std::size_t begin = std::clamp(range.begin, line_starts_[0], text_.size());
  const auto next = std::ranges::upper_bound(line_starts_, begin);
  const std::size_t line_start = *std::prev(next);
  std::size_t line_end = next == line_starts_.end() ? text_.size() : *next;
  while (line_end > begin && IsSpace(text_[line_end - 1])) --line_end;
  const std::size_t end = std::clamp(range.end, begin, line_end);
  SourcePlace place{.file = name_,
                    .line = static_cast<std::size_t>(next - line_starts_.begin()),
                    .column = CharactersBefore(begin) - CharactersBefore(line_start) + 1,
                    .end_column = CharactersBefore(end) - CharactersBefore(line_start) + 1};
  const auto whole = [&](std::size_t offset, std::size_t most) {
    while (offset < most && !StartsCharacter(text_[offset])) ++offset;
    return std::min(offset, most);
  };
  const std::size_t first = whole(begin - std::min(kContext, begin - line_start), begin);
  const std::size_t marked = whole(begin + 2 * kContext, end);
  const std::size_t last = whole(marked + kContext, line_end);
  if (MayHoldSecret(Slice({first - std::min(first - line_start, 10 * kContext), last}))) return place;
  place.before = ReplaceAll(Slice({first, begin}), "\t", " ");
  place.text = ReplaceAll(Slice({begin, marked}), "\t", " ");
  place.after = ReplaceAll(Slice({marked, last}), "\t", " ");
  return place;
}

Result<std::string> Script::Edited(std::vector<Edit> edits) const {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.range.begin; });
  std::string edited;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.range.begin < copied) continue;
    edited.append(Slice({copied, edit.range.begin})).append(edit.text);
    copied = edit.range.end;
  }
  edited.append(Slice({copied, text_.size()}));
  return charset_.empty() ? edited : ConvertFromUtf8(edited, charset_);
}

}  // namespace hivemend
