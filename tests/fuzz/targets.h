#pragma once

#include <source_location>
#include <string_view>
#include <vector>

#include "base/text.h"

// Each target gives any bytes to a parser, and what it parsed to the code that relies on it. An error is a fine
// answer. A crash, an exception, a hang or a broken Require is a fault.

namespace hivemend {

struct FuzzTarget {
  std::string name;
  void (*run)(std::string_view bytes);
  Strings (*samples)();  ///< Sound inputs to start from, beside those in inputs/NAME. May be null.

  /// The samples, and the files of inputs/NAME: seeds, and each input that once showed a fault.
  Strings Inputs() const;
};

const std::vector<FuzzTarget>& FuzzTargets();

void Require(bool holds, std::source_location where = std::source_location::current());

/// The files that real engines wrote for the recordings and the demo.
Strings RecordedFiles(std::string_view magic);

void FuzzDump(std::string_view bytes);
void FuzzTypes(std::string_view bytes);
void FuzzSql(std::string_view bytes);
void FuzzPlan(std::string_view bytes);
void FuzzParquet(std::string_view bytes);
void FuzzOrc(std::string_view bytes);
/// The first byte chooses the table's serde and options.
void FuzzText(std::string_view bytes);
/// Avro, SequenceFile or RCFile, as its magic number says.
void FuzzContainers(std::string_view bytes);
void FuzzIceberg(std::string_view bytes);
Strings IcebergSamples();

}  // namespace hivemend
