#pragma once

#include <cstddef>
#include <string>

namespace hivemend {

/// Bytes of a script's UTF-8 text.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const TextRange&) const = default;
};

struct Edit {
  TextRange range;
  std::string text;
};

/// Where in a script something stands. Lines and columns count from 1, and columns in code points.
struct SourcePlace {
  std::string file;
  std::size_t line = 0;  ///< 0 for what has no place.
  std::size_t column = 0;
  std::size_t end_column = 0;  ///< Just past it, or past the line if it runs on.

  // The line around it, to show. All are empty where the line may hold a secret.
  std::string before;
  std::string text;
  std::string after;
};

}  // namespace hivemend
