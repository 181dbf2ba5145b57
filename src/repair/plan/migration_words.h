#pragma once

#include "model/facts.h"
#include "repair/migration.h"

namespace hivemend {

/// What the table's types will mean that they did not.
Strings ChangesOfMeaning(const TableFacts& facts, const Migration& migration, const std::map<Quirk, Tally>& quirks);

}  // namespace hivemend
