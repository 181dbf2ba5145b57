#include "repair/run/backup_table.h"

#include "model/location.h"

namespace hivemend {

Status DropBackupTable(CatalogWriter& catalog, const Rewrite& rewrite) {
  const std::string& name = rewrite.backup_table;
  HM_ASSIGN(const State now, catalog.ReadTable(name));
  if (BaseName(QuarantineOf(Lookup(now, state::kLocation))) != BaseName(rewrite.place)) return {};
  HM_ASSIGN(const Strings partitions, catalog.PartitionNames(name));
  HM_TRY(DropItems(catalog, name, partitions));
  return DropItems(catalog, name, {""});
}

}  // namespace hivemend
