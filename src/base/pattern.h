#pragma once

#include <functional>
#include <optional>

#include "base/module.h"
#include "base/result.h"
#include "base/text.h"

namespace hivemend {

/// A regular expression that matches in linear time, so that no table's pattern can stall a run.
struct Pattern {
  using Groups = std::vector<std::optional<std::string_view>>;

  std::size_t group_count = 0;
  /// Nothing unless the whole text matches.
  std::function<std::optional<Groups>(std::string_view text)> match;
};

/// RE2.
struct PatternModule {
  static constexpr std::string_view kName = "pattern";
  /// Fails as kUnsupported on what only Java's have, such as look-arounds and back-references.
  Result<Pattern> (&compile)(const std::string& text);
};

}  // namespace hivemend
