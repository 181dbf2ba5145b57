#include "formats/text/verify.h"

#include <array>
#include <numeric>

#include "base/byte_stream.h"
#include "base/hash.h"

namespace hivemend {
namespace {

/// A checksum for each of some fields, and one more for all from the `width`th on.
class FieldSums {
 public:
  FieldSums(const FileFormat& format, const std::vector<std::size_t>& fields, std::size_t width)
      : sums(fields.size() + 1),
        text_(format.text),
        is_csv_(format.serde != Serde::kDelimited),
        fields_(fields),
        width_(width) {
    for (const char c :
         {'\n', '\r', text_.field_delimiter[0], text_.escape.value_or('\n'), is_csv_ ? text_.quote : '\n'})
      is_special_.at(static_cast<unsigned char>(c)) = true;
  }

  Status Read(const InputFile& file, Codec codec) {
    ByteStream stream(Decompressed(codec, file.Source()));
    HM_ASSIGN(const std::string_view head, stream.Peek(3));
    if (head.starts_with("\xEF\xBB\xBF")) stream.Skip(3);
    for (std::size_t wanted = 1;;) {
      HM_ASSIGN(const std::string_view bytes, stream.Peek(wanted));
      const bool is_last = bytes.size() < wanted;
      std::string_view rest = bytes;
      while (TakeLine(rest, is_last)) AddLine();
      if (is_last) return {};
      stream.Skip(bytes.size() - rest.size());
      wanted = rest.size() + 1;
    }
  }

  std::uint64_t lines = 0;
  std::vector<std::uint64_t> sums;

 private:
  /// False if `bytes` hold no whole line.
  bool TakeLine(std::string_view& bytes, bool is_last) {
    cells_.clear();
    bool is_quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      const char c = bytes[at];
      if (!is_special_[static_cast<unsigned char>(c)]) continue;
      const char next = at + 1 < bytes.size() ? bytes[at + 1] : '\n';
      if (c == '\n' || c == '\r') {
        if (c == '\r' && at + 1 == bytes.size() && !is_last) return false;
        cells_.push_back(bytes.substr(start, at - start));
        bytes.remove_prefix(std::min(bytes.size(), at + (c == '\r' && next == '\n' ? 2 : 1)));
        return true;
      }
      if (!is_quoted && bytes.substr(at).starts_with(text_.field_delimiter)) {
        cells_.push_back(bytes.substr(start, at - start));
        start = at + text_.field_delimiter.size();
        at = start - 1;
      } else if (c == text_.escape) {
        if (is_csv_ ? next == text_.quote || next == c : next != '\n' && next != '\r') ++at;
      } else if (is_csv_ && c == text_.quote) {
        is_quoted = !is_quoted;
      }
    }
    if (!is_last || bytes.empty()) return false;
    cells_.push_back(std::exchange(bytes, {}).substr(start));
    return true;
  }

  void AddLine() {
    ++lines;
    // CSV has no NULL, so there a missing field differs from every text.
    const std::string_view missing = is_csv_ ? "\n" : std::string_view(text_.null_text);
    for (std::size_t i = 0; i < fields_.size(); ++i)
      sums[i] = Hash(fields_[i] < cells_.size() ? cells_[fields_[i]] : missing, sums[i]);
    for (std::size_t i = width_; i < cells_.size(); ++i) sums.back() = Hash(cells_[i], sums.back() + lines);
  }

  const TextOptions& text_;
  bool is_csv_;
  const std::vector<std::size_t>& fields_;
  std::size_t width_;
  std::array<bool, 256> is_special_{};
  std::vector<std::string_view> cells_;
};

}  // namespace

Result<RewrittenFile> VerifyLines(const InputFile& source, const InputFile& copy, const FileFormat& format, Codec codec,
                                  const RewriteRecipe& recipe) {
  std::vector<std::size_t> origins;
  for (const ColumnSource& column : recipe.mapping) origins.push_back(column.from.value_or(SIZE_MAX));
  std::vector<std::size_t> in_order(origins.size());
  std::ranges::iota(in_order, 0);
  FieldSums meant(format, origins, recipe.width);
  FieldSums found(format, in_order, in_order.size());
  HM_TRY(meant.Read(source, codec));
  HM_TRY(found.Read(copy, codec));
  if (found.lines != meant.lines)
    return FailsVerification(fmt::format("it has {} lines for {}", found.lines, meant.lines));
  RewrittenFile file{found.lines};
  for (std::size_t i = 0; i < found.sums.size(); ++i) {
    if (found.sums[i] != meant.sums[i])
      return FailsVerification(
          fmt::format("{} would not read the same, as when a line ends in the escape character",
                      i < origins.size() ? recipe.mapping[i].name : "what follows the last column"));
    file.checksum = Hash("", file.checksum ^ found.sums[i]);
  }
  const std::int64_t skipped = std::max<std::int64_t>(format.text.header_lines + format.text.footer_lines, 0);
  file.rows -= std::min(file.rows, static_cast<std::uint64_t>(skipped));
  return file;
}

}  // namespace hivemend
