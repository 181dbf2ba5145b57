#pragma once

#include "model/facts.h"
#include "repair/migration.h"

namespace hivemend {

/// What the table's types will mean that they did not.
Strings ChangesOfMeaning(const TableFacts& facts, const Migration& migration, const std::map<Quirk, Tally>& quirks);

/// Adds what Spark's and Trino's own `migrate` would do, by the quirks that the verdict has.
void PredictStockMigrations(const TableFacts& facts, MigrationVerdict& verdict);

}  // namespace hivemend
