#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "model/source_place.h"

namespace hivemend {

/// A file of SQL as UTF-8, which remembers how it was saved.
class Script {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;

  /// A byte-order mark decides the charset, and otherwise `encoding`, which is UTF-8 if empty.
  static Result<Script> Decode(std::string name, const std::string& bytes, const std::string& encoding = "");

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  std::string_view Slice(TextRange range) const {
    return std::string_view(text_).substr(range.begin, range.end - range.begin);
  }

  SourcePlace PlaceOf(TextRange range) const;

  /// The file's bytes with these edits, and no other change. An edit that overlaps an earlier one is left out.
  Result<std::string> Edited(std::vector<Edit> edits) const;

 private:
  void Index();
  std::size_t CharactersBefore(std::size_t offset) const;

  std::string name_;
  std::string text_;
  std::string charset_;
  std::vector<std::size_t> line_starts_;
  std::vector<std::size_t> characters_before_block_;  ///< So that a column costs little on a very long line.
};

}  // namespace hivemend
