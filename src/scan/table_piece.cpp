#include "scan/table_piece.h"

#include "base/compressor.h"
#include "base/hash.h"
#include "scan/packing.h"

namespace hivemend {

std::uint64_t PieceKey(const Partition& partition, const Expectation& expected) {
  const auto& [rows, files, bytes, accurate] = partition.statistics;
  return Hash(fmt::format("{} {} {} {} {}", partition.location, rows, files, bytes, accurate), HashOf(expected));
}

void PieceWriter::Add(std::uint64_t key, DirectoryScan scan) {
  PieceDirectory directory{std::move(scan)};
  for (const ScannedFile& file : directory.scan.files) {
    if (!file.facts) continue;
    directory.numbers.push_back(kinds_.NumberOf(*file.facts));
    directory.rows.push_back(file.facts->counts.rows);
  }
  piece_.directories.emplace_back(key, Pack(directory));
}

Result<std::string> PieceWriter::Finish() && {
  piece_.kinds = kinds_.all();
  return CompressAll(Codec::kZstd, Pack(piece_));
}

PieceReader::PieceReader(const Strings& pieces, SchemaCache& schemas) {
  for (const std::string& bytes : pieces)
    pieces_.push_back(DecompressAll(Codec::kZstd, bytes).and_then(Unpack<TablePiece>).value_or(TablePiece()));
  for (TablePiece& piece : pieces_) {
    InternSchemas(piece.kinds, schemas);
    for (const auto& [key, bytes] : piece.directories) directories_.try_emplace(key, &piece, bytes);
  }
}

std::optional<DirectoryScan> PieceReader::Find(std::uint64_t key) const {
  const auto found = directories_.find(key);
  if (found == directories_.end()) return std::nullopt;
  const auto& [piece, bytes] = found->second;
  Result<PieceDirectory> directory = Unpack<PieceDirectory>(bytes);
  if (!directory) return std::nullopt;
  for (std::size_t next = 0; ScannedFile& file : directory->scan.files) {
    if (!file.facts) continue;
    file.facts = piece->kinds.at(directory->numbers.at(next));
    file.facts->counts.rows = directory->rows.at(next++);
  }
  return std::move(directory->scan);
}

}  // namespace hivemend
