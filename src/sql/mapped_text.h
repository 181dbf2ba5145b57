#pragma once

#include <string>
#include <vector>

#include "model/source_place.h"

namespace hivemend {

/// Text that was put together from parts of another, and the way back to those.
class MappedText {
 public:
  MappedText() = default;
  /// All of a text, which is its own source.
  explicit MappedText(std::string_view source) { Copy(source, {0, source.size()}); }

  const std::string& text() const { return text_; }

  /// About the bytes that it takes.
  std::size_t Weight() const { return text_.size() + pieces_.size() * sizeof(Piece); }

  /// Appends a part of the source.
  void Copy(std::string_view source, TextRange range);
  /// Appends text that stands for a part of the source, as a value does for its placeholder.
  void Replace(TextRange source, std::string_view text) { Add({0, source, true}, text); }
  /// Appends a part of a text with the same source.
  void Append(const MappedText& other, TextRange range);
  void Append(const MappedText& other) { Append(other, {0, other.text_.size()}); }

  /// A range that touches a replacement takes in all that was replaced.
  TextRange ToSource(TextRange range) const;
  bool IsReplaced(TextRange range) const;

 private:
  struct Piece {
    std::size_t begin = 0;
    TextRange source;
    bool is_replaced = false;
  };

  void Add(Piece piece, std::string_view text);
  std::size_t PieceAt(std::size_t offset) const;
  std::size_t EndOf(std::size_t piece) const {
    return piece + 1 < pieces_.size() ? pieces_[piece + 1].begin : text_.size();
  }

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace hivemend
