#include "repair/run/migrating_work.h"

#include "formats/iceberg/manifests.h"
#include "repair/migration_survey.h"
#include "repair/move_safety.h"
#include "repair/narrowed_plan.h"
#include "scan/iceberg/metadata_files.h"

namespace hivemend {
namespace {

/// By the reader that `check` uses, which shares nothing with the writer.
Status ReadBack(const Resolver& resolver, const Migration& migration) {
  HM_ASSIGN(const IcebergMetadata metadata, LoadIcebergMetadata(resolver, migration.MetadataLocation()));
  if (metadata.Current() == nullptr) return Invalid("it has no snapshot");
  HM_ASSIGN(const Strings manifests, OpenAt(resolver, metadata.Current()->manifest_list).and_then([](const auto& file) {
    return ReadManifestList(*file);
  }));
  HM_ASSIGN(const Inventory own, InventoryAt(resolver, migration.place));
  std::set<std::pair<std::string, std::uint64_t>> copies;
  for (const InventoryItem& item : own) copies.emplace(migration.place + item.suffix, item.size);
  SnapshotTotals totals;
  for (const std::string& manifest : manifests) {
    HM_ASSIGN(const std::unique_ptr<InputFile> file, OpenAt(resolver, manifest));
    HM_TRY(ReadManifest(*file, [&](const ManifestEntry& entry) {
      if (IsWithin(entry.path, migration.place) && !copies.contains({entry.path, entry.size})) return;
      totals.files.Add({1, entry.size});
      totals.rows += entry.rows;
    }));
  }
  return totals.files.files == migration.files.files && totals.rows == migration.rows
             ? Status()
             : Invalid("it does not hold the planned files");
}

Result<Drifts> DriftsOf(RunContext& context, const PlannedTable& table) {
  return context.catalog.ReadTable(table.name).and_then([&](const State& now) {
    return DriftFinder(context, table).OfEverything(now, false);
  });
}

/// To Iceberg the original of a copy is an orphan, and removing orphans makes no commit.
Status CheckOriginalsAreThere(const Resolver& resolver, const PlannedTable& table) {
  const Migration& migration = *table.migration;
  const std::string home = migration.place + "/data";
  HM_ASSIGN(const Inventory copies, InventoryAt(resolver, home));
  std::set<std::string> with_original;
  for (const std::string& given : copies.empty() ? Strings() : DirectoriesOf(table)) {
    const std::string directory = FullLocation(resolver, given);
    HM_ASSIGN(const Inventory files, InventoryAt(resolver, directory));
    for (const InventoryItem& file : files) {
      if (file.size > 0) with_original.insert(migration.CopyOf(directory + file.suffix));
    }
  }
  for (const InventoryItem& copy : copies) {
    if (!copy.IsDirectory() && !with_original.contains(home + copy.suffix))
      return Invalid("the file that {} was copied from is gone, so an undo would lose its rows", home + copy.suffix);
  }
  return {};
}

}  // namespace

void ShapeMigration(RunContext& context, const PlannedTable& table, TableWork& work) {
  work.tasks.at(1).precondition = [&context, &table] -> Status {
    const Migration& migration = *table.migration;
    if (const Status sound = ReadBack(context.resolver, migration); !sound)
      return Within("its new metadata does not read back; undo this run", sound.error());

    HM_ASSIGN(const Drifts drifts, DriftsOf(context, table));
    return drifts.empty()
               ? Status()
               : Invalid("it changed before the switch; undo this run, and plan again. {}", DriftWords(drifts));
  };
  work.last_look = [&context, &table] -> Status {
    HM_ASSIGN(const State now, context.catalog.ReadTable(table.name));
    if (Lookup(now, state::kPointer) != table.migration->MetadataLocation()) return {};
    HM_ASSIGN(const Drifts drifts, DriftsOf(context, table));
    return drifts.empty()
               ? Status()
               : Invalid(
                     "it changed during the switch, and Iceberg does not see that; undo this run, and plan again. {}",
                     DriftWords(drifts));
  };
}

Status CheckMigrationCanBeUndone(RunContext& context, const PlannedTable& table) {
  const Migration& migration = *table.migration;
  HM_ASSIGN(const State now, context.catalog.ReadTable(table.name));
  if (now.empty()) return Invalid("the table is gone, and one under another name may be using {}", migration.place);
  if (now.contains(state::kPointer) && now.at(state::kPointer) != migration.MetadataLocation())
    return Invalid("Iceberg has committed to it since the migration, and an undo would lose that");
  for (const char* name : {"metadata", "data"}) {
    const std::string directory = JoinPath(migration.table.location, name);
    HM_ASSIGN(const Inventory written,
              now.contains(state::kPointer) ? InventoryAt(context.resolver, directory) : Inventory());
    if (!std::ranges::all_of(written, &InventoryItem::IsDirectory))
      return Invalid(
          "an Iceberg writer has put files into {}, which Hive would take for the table's; if that writer has failed, "
          "move them away",
          directory);
  }
  if (now.contains(state::kPointer)) HM_TRY(CheckOriginalsAreThere(context.resolver, table));
  HM_ASSIGN(const References* const references, context.references(false));
  const auto is_foreign = [&](const Reference& each) { return each.table != table.name; };
  return CheckNoneReaches(*references, context.resolver, migration.place, is_foreign,
                          [](const Reference&) { return false; });
}

}  // namespace hivemend
