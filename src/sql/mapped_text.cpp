#include "sql/mapped_text.h"

#include <algorithm>

namespace hivemend {

void MappedText::Add(Piece piece, std::string_view text) {
  if (text.empty()) return;
  piece.begin = text_.size();
  const bool continues = !pieces_.empty() && !piece.is_replaced && !pieces_.back().is_replaced &&
                         pieces_.back().source.end == piece.source.begin;
  continues ? void(pieces_.back().source.end = piece.source.end) : pieces_.push_back(piece);
  text_ += text;
}

void MappedText::Copy(std::string_view source, TextRange range) {
  Add({0, range}, source.substr(range.begin, range.end - range.begin));
}

std::size_t MappedText::PieceAt(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(pieces_, offset, {}, &Piece::begin) - pieces_.begin()) - 1;
}

void MappedText::Append(const MappedText& other, TextRange range) {
  range.end = std::min(range.end, other.text_.size());
  for (std::size_t at = range.begin; at < range.end;) {
    const std::size_t piece = other.PieceAt(at);
    const std::size_t end = std::min(range.end, other.EndOf(piece));
    Add({0, other.ToSource({at, end}), other.pieces_[piece].is_replaced},
        std::string_view(other.text_).substr(at, end - at));
    at = end;
  }
}

TextRange MappedText::ToSource(TextRange range) const {
  if (pieces_.empty()) return {};
  const Piece& first = pieces_[PieceAt(range.begin)];
  const Piece& last = pieces_[PieceAt(std::max(range.begin + 1, range.end) - 1)];
  const std::size_t begin = first.source.begin + (first.is_replaced ? 0 : range.begin - first.begin);
  const std::size_t end = last.is_replaced ? last.source.end : last.source.begin + range.end - last.begin;
  // Its end may stand earlier in the source than its beginning.
  return {begin, end >= begin ? end : first.source.end};
}

bool MappedText::IsReplaced(TextRange range) const {
  for (std::size_t i = PieceAt(range.begin); i < pieces_.size() && pieces_[i].begin < range.end; ++i) {
    if (pieces_[i].is_replaced) return true;
  }
  return false;
}

}  // namespace hivemend
