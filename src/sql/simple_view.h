#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace hivemend {

/// A view that only picks columns of one table.
struct SimpleView {
  std::string database;  ///< Empty when the text does not name one.
  std::string table;
  Strings columns;  ///< Empty for `*`.
};

/// Nothing for a view that does anything more: filters, joins or computes.
std::optional<SimpleView> ParseSimpleView(std::string_view text);

}  // namespace hivemend
