#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "model/source_place.h"

namespace hivemend {

enum class HostLanguage : std::uint8_t { kShell, kPython, kScala };

/// A node of tree-sitter's, copied. Of the unnamed ones only operators are kept.
struct SyntaxNode {
  std::string_view type;
  std::string_view field;  ///< What its parent calls it.
  TextRange at;
  std::vector<SyntaxNode> children;

  /// One with no type if there is none.
  const SyntaxNode& operator[](std::string_view child_field) const;
  const SyntaxNode& FirstOfType(std::string_view child_type) const;
  bool Exists() const { return !type.empty(); }
};

/// What does not parse is a node of the type ERROR. What is nested too deeply, or takes too long, is left out.
SyntaxNode ParseHostLanguage(HostLanguage language, std::string_view text);

}  // namespace hivemend
