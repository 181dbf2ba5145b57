#pragma once

#include "model/file_format.h"
#include "model/table.h"

namespace hivemend {

// Engines hand a table's, a partition's and a serde's properties to the reader of each file. A key in a reader's own
// name space is modelled, is known to be harmless, or makes the reading unknown. Any other key is a team's own.

/// Whether a key can change how files of some format are read.
bool SteersReader(std::string_view key);

/// Whether it is modelled or known to be harmless.
bool IsKnownReaderProperty(std::string_view key);

/// The first three characters of every such key.
Strings SteeringKeyStarts();

/// A table's parameter, or else its serde's; empty if it has neither.
std::string_view TableProperty(const Table& table, std::string_view key);

/// The key that steers the reader of such files in a way that is not modelled; empty if there is none.
std::string UnknownProperty(const Table& table, const StorageDescriptor& storage, Container container);

}  // namespace hivemend
