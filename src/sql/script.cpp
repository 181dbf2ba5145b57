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
  // Beeline and mysql take a password by -p.
  return lower.contains("passw") || lower.contains("pwd") || lower.contains("secret") || lower.contains(" -p") ||
         (scheme != std::string::npos && lower.find('@', scheme) != std::string::npos);
}

}  // namespace

Result<Script> Script::Decode(std::string name, const std::string& bytes, const std::string& encoding) {
  if (bytes.size() > kMaxBytes) return Unsupported("it is larger than {}", ByteSize(kMaxBytes));
  const std::string marked = CharsetOfMark(bytes);
  Script script;
  script.name_ = std::move(name);
  script.charset_ = !marked.empty() ? marked : encoding.empty() ? "UTF-8" : encoding;
  HM_ASSIGN(script.text_, ConvertToUtf8(bytes, script.charset_));
  script.Index();
  const std::size_t garbled = ConvertFromUtf8(script.text_, script.charset_) == bytes
                                  ? script.text_.find('\0')
                                  : std::min(script.text_.find("\uFFFD"), script.text_.size());
  if (garbled == std::string::npos) return script;
  return Invalid("line {} is not {}; {}", script.PlaceOf({garbled, garbled}).line, script.charset_,
                 marked.empty() ? "name the script's encoding with --encoding, such as gbk or latin1"
                                : "the file's byte-order mark says that it is, so it is cut off or damaged");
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
  return ConvertFromUtf8(edited, charset_);
}

}  // namespace hivemend
