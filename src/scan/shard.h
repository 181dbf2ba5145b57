#pragma once

#include "base/result.h"

namespace hivemend {

/// One of several shares of a check. Names decide what belongs to it, so shards agree though they start at other times.
struct Shard {
  static constexpr std::size_t kMost = 100'000;

  /// "I/N", with I from 1.
  static Result<Shard> Parse(std::string_view text);

  bool Owns(std::string_view name) const;

  std::size_t number = 1;
  std::size_t count = 1;
};

}  // namespace hivemend
