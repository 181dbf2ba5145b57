#pragma once

#include <map>

#include "scan/engine_read.h"

namespace hivemend {

/// An engine's answer for a table, small enough to keep however many rows it has.
struct AnswerDigest {
  struct Column {
    std::uint64_t exact = 0;
    std::uint64_t unpadded = 0;
    std::uint64_t whole_seconds = 0;  ///< As `unpadded`, without the fractions of timestamps.
  };

  struct File {
    std::uint64_t rows = 0;
    std::vector<Column> columns;
    std::shared_ptr<const Binding> binding;
  };

  /// It fails only when the files cannot be reached.
  static Result<AnswerDigest> Read(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                                   ReadOptions options);

  bool Fails() const { return !answer.error.empty(); }
  bool IsUnknown() const { return !Fails() && !answer.unknown.empty(); }
  bool HasSameRows(const AnswerDigest& other) const;
  bool IsSameAs(const AnswerDigest& other) const;

  Answer answer;  ///< Without its rows.
  std::map<std::string, File> files;
};

}  // namespace hivemend
