#pragma once

#include "model/state.h"

namespace hivemend {

// Teams keep credentials in parameters under any name, and Spark keeps cell values there. So outputs show only the
// values that are known to be harmless.

inline constexpr std::string_view kHiddenValue = "(hidden)";

/// Whether the value of a State's field may be shown. Only parameters may not.
bool MayBeShown(std::string_view field, std::string_view value);

/// The value or, in its place, a digest that tells a change and is too short to confirm a guess.
std::string Concealed(std::string_view field, std::string_view value);
State Concealed(State state);

/// Whether a key's name says that its value is a password or the like.
bool IsSecretKey(std::string_view key);

}  // namespace hivemend
