#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hivemend {

struct JsonSlice {
  std::string key;  ///< Empty within an array.
  std::string_view text;
};

/// Cuts a JSON object or array, known to be valid, into its members' own text. A parser would round each number
/// to a double, and a decimal column has up to 38 digits.
std::vector<JsonSlice> SliceJson(std::string_view container);

/// A JSON string without its quotes and escapes; any other JSON value as it is spelt.
std::string JsonScalarText(std::string_view json);

}  // namespace hivemend
