#pragma once

#include <memory>
#include <optional>

#include "base/result.h"
#include "base/text.h"

namespace re2 {
class RE2;
}

namespace hivemend {

/// A regular expression that matches in linear time, so that no table's pattern can stall a run.
class Pattern {
 public:
  using Groups = std::vector<std::optional<std::string_view>>;

  /// Fails as kUnsupported on what only Java's have, such as look-arounds and back-references.
  static Result<Pattern> Compile(const std::string& text);

  std::size_t GroupCount() const;
  /// Nothing unless the whole text matches.
  std::optional<Groups> Match(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace hivemend
