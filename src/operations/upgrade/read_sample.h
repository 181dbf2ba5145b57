#pragma once

#include "model/facts.h"
#include "scan/engine_read.h"

namespace hivemend {

/// Partitions and files of every kind that the scan told apart, and those in which it found awkward values.
ReadSample SampleOfKinds(const TableFacts& facts, const Engines& engines);

}  // namespace hivemend
