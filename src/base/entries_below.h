#pragma once

#include <ranges>
#include <string>

namespace hivemend {

/// The part of a map, sorted by path, that lies strictly below a place.
template <typename Map>
auto EntriesBelow(const Map& by_path, const std::string& place) {
  return std::ranges::subrange(by_path.lower_bound(place + "/"), by_path.lower_bound(place + "0"));  // '0' follows '/'.
}

}  // namespace hivemend
