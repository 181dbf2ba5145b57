#pragma once

#include <string>
#include <vector>

#include "engines/bind.h"
#include "rules/analysis/file_sample.h"

namespace hivemend {

/// One thing that goes wrong when one engine reads one file sample. Each is reported by exactly one rule.
struct Symptom {
  enum class Kind : std::uint8_t {
    kMisbound,    ///< The column is fed from another.
    kReadsNull,   ///< The file holds the column, and the engine does not find it.
    kConversion,  ///< The right column, harmed on the way.
    kEncoding,    ///< The right column, stored in a way that the engine lacks.
    kRefused,     ///< The whole file; `cause` says why.
    kSkipped,
    kUnknown,  ///< The model cannot say. No rule reports it: it is a line of `not_checked`.
  };
  /// What must change to remove the symptom.
  enum class Blame : std::uint8_t { kFiles, kPartitionList, kColumnsProperty, kValues };

  Kind kind = Kind::kRefused;
  Blame blame = Blame::kFiles;
  Cause cause = Cause::kUnsupported;
  Severity severity = Severity::kError;
  Effect effect = Effect::kFails;
  const FileSample* file_sample = nullptr;
  std::string engine;
  std::string column;         ///< Its path.
  std::string source;         ///< The path of the file's column that it is fed from, or should be.
  std::string reason;         ///< What the engine does. Holds no cell value.
  std::string advice;         ///< As Refusal::advice.
  std::string sample;         ///< A value before and after.
  std::uint64_t outcome = 0;  ///< A hash of what the engine made of the sampled values that it harmed.

  bool IsRefusal(Cause why) const { return kind == Kind::kRefused && cause == why; }
};

using Symptoms = std::vector<Symptom>;

/// Binds the file sample for the engine, and compares that with what its columns truly are.
Symptoms Diagnose(const TableFacts& facts, const EngineProfile& engine, const TableReading& reading,
                  const FileSample& file_sample);

}  // namespace hivemend
