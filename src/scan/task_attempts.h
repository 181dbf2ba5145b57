#pragma once

#include "storage/listing.h"

namespace hivemend {

/// The files that hold just what another attempt of the same task left beside them, as 000001_1 beside 000001_0.
/// The names alone prove nothing: two INSERTs can leave the same pair.
Strings FindRepeatedOutputs(const Address& directory, const std::vector<ListedFile>& files);

}  // namespace hivemend
