#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "base/text.h"

namespace hivemend {

/// Finds paths in texts of any syntax: a view's query, JSON, a list, a comment. A text is never parsed for paths, since
/// what a parser misses would be taken for garbage. Only patterns, such as globs and templates, are picked out.
class PathSearch {
 public:
  /// Given the number of a text that holds the path. The search ends when it returns true.
  using Visitor = std::function<bool(std::size_t)>;

  struct Wanted {
    std::string_view path;     ///< "/warehouse/shop.db/orders".
    std::string_view tail;     ///< Its end, which other names of the place share: "shop.db/orders".
    bool takes_below = false;  ///< A text that names something within it counts too.
  };

  void Add(std::string_view text, std::size_t number);
  /// Call once, after the last Add.
  void Finish();

  bool Find(const Wanted& wanted, const Visitor& visit) const;

 private:
  struct Start {
    std::string_view rest;  ///< Of a text, from the start of a name.
    std::size_t number = 0;
  };
  struct Pattern {
    Strings globs;  ///< For each component.
    bool is_rooted = false;
    std::size_t number = 0;
  };

  void AddSpelling(std::string text, std::size_t number);
  void AddPatterns(std::string_view text, std::size_t number);

  std::deque<std::string> texts_;
  std::vector<Start> starts_;  ///< Sorted.
  std::vector<Pattern> patterns_;
};

}  // namespace hivemend
