#include "catalog/dump/dump_loader.h"
#include "catalog/sql_catalog.h"
#include "model/file_format.h"
#include "targets.h"

namespace hivemend {
namespace {

/// A few bytes at a time, so that every kind of token is cut somewhere.
ByteSource InPieces(std::string_view bytes) {
  return [bytes, size = 1 + bytes.size() % 97] mutable -> Result<std::string> {
    std::string piece(bytes.substr(0, size));
    bytes.remove_prefix(piece.size());
    return piece;
  };
}

}  // namespace

void FuzzDump(std::string_view bytes) {
  Result<LoadedDump> dump = LoadDump(InPieces(bytes));
  if (!dump) return;
  const Result<std::unique_ptr<CatalogReader>> opened = MakeSqlCatalog(std::move(dump->database), dump->made_at);
  if (!opened) return;
  CatalogReader& catalog = **opened;
  std::ignore = catalog.Databases();
  std::ignore = catalog.Health();
  for (const TableOutline& outline : catalog.Outlines().value_or({})) {
    const Result<Table> table = catalog.ReadTable(outline);
    if (!table) continue;
    IntendedFormat(*table, *table->storage);
    std::ignore = catalog.ReadPartitions(*table, [](const std::vector<Partition>& batch) {
      for (const Partition& partition : batch) Require(partition.storage || !partition.problem.empty());
    });
  }
}

}  // namespace hivemend
