#pragma once

#include "scan/directory_scan.h"
#include "scan/file_kinds.h"

namespace hivemend {

// A table that is too large for one shard is listed and opened in pieces. `merge` then scans it as usual, but takes
// each directory from a piece, and so comes to just what one machine would.

/// A DirectoryScan whose files have numbers in place of their facts.
struct PieceDirectory {
  DirectoryScan scan;
  std::vector<std::uint32_t> numbers;  ///< These two are for each file that has facts.
  std::vector<std::uint64_t> rows;
};

struct TablePiece {
  std::vector<FileFacts> kinds;
  std::vector<std::pair<std::uint64_t, std::string>> directories;  ///< By PieceKey, packed.
};

/// It changes with the partition's counts, so one that was loaded since its shard ran is looked at again.
std::uint64_t PieceKey(const Partition& partition, const Expectation& expected);

class PieceWriter {
 public:
  void Add(std::uint64_t key, DirectoryScan scan);
  /// Packed and compressed.
  Result<std::string> Finish() &&;

 private:
  FileKinds kinds_;
  TablePiece piece_;
};

/// Safe to share between threads.
class PieceReader {
 public:
  /// What cannot be read of them is not found, and so is scanned.
  PieceReader(const Strings& pieces, SchemaCache& schemas);

  std::optional<DirectoryScan> Find(std::uint64_t key) const;

 private:
  std::vector<TablePiece> pieces_;
  std::unordered_map<std::uint64_t, std::pair<const TablePiece*, std::string_view>> directories_;
};

}  // namespace hivemend
