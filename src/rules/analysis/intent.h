#pragma once

#include <optional>
#include <vector>

#include "model/facts.h"
#include "types/type.h"

namespace hivemend {

/// For each declared column, the stored one that is meant to feed it, if any.
using Intent = std::vector<std::optional<std::size_t>>;

/// Matches by name, ignoring case. A declared name that the file lacks is taken for a rename when a stored column
/// that nothing claims stands in its place with a fitting type.
Intent IntendedSources(const Fields& declared, const Fields& stored);

/// The same where it is known whose values each stored column holds. An engine with its own list may keep an old name.
Intent KnownSources(const Fields& declared, const KnownColumns& known);

/// Whether every column is meant to come from its own position, or from none that is stored.
bool IsInOrder(const Intent& intent, std::size_t stored_count);

}  // namespace hivemend
