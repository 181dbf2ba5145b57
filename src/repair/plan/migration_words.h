#pragma once

#include "model/facts.h"
#include "repair/migration.h"

namespace hivemend {

/// What the table's types will mean that they did not.
Strings ChangesOfMeaning(const TableFacts& facts, const Migration& migration, const std::map<Quirk, Tally>& quirks);

/// What each engine's own `migrate` would do to a table in which it meets these quirks.
MigrationVerdict::Stock PredictSparksMigration(const Table& table, const std::set<Quirk>& met);
MigrationVerdict::Stock PredictTrinosMigration(const std::map<Quirk, Tally>& met);

}  // namespace hivemend
