#pragma once

#include "catalog/catalog_writer.h"
#include "repair/plan.h"
#include "repair/run/file_access.h"
#include "repair/run/journal.h"
#include "scan/references.h"
#include "types/datetime.h"

namespace hivemend {

struct PurgeOptions {
  static constexpr std::int64_t kDefaultRetention = 14 * kSecondsPerDay;

  std::int64_t retention = kDefaultRetention;
  bool allows_reused = false;  ///< Something may have come to point at an orphan's old place.
};

/// Deletes what one run put into quarantine or left behind at a switch, table by table.
class Purger {
 public:
  using CatalogOpener = std::function<Result<std::unique_ptr<StateReader>>()>;
  using BackupDropper = std::function<Status(const PlannedTable&)>;

  Purger(Journal& journal, const FileAccess& access, const Resolver& resolver, const RunRecord& run, const Plan& plan,
         PurgeOptions options)
      : journal_(journal), access_(access), resolver_(resolver), run_(run), plan_(plan), options_(options) {}

  /// Makes every check, and only reads. `references` is asked at most once.
  Result<std::vector<Purge>> Survey(const std::function<Result<References>()>& references,
                                    const CatalogOpener& open_catalog);

  /// Of one that the last survey found ready. Its status tells how it went.
  void Delete(Purge& purge, const BackupDropper& drop_backup);

 private:
  Status Examine(const PlannedTable& table, const JournalEntries& entries, const References& references, Purge& purge);
  Status ExamineSwitch(const PlannedTable& table, const JournalEntries& entries, const References& references,
                       const CatalogOpener& open_catalog, bool is_undone, Purge& purge);
  Result<Inventory> FilesOf(const JournalEntry& entry, const std::map<std::string, InventoryItem>* recorded) const;
  std::optional<bool> KeepsVersions(const Inventory& files);
  Status DeleteFiles(const Purge& purge, const BackupDropper& drop_backup);

  Journal& journal_;
  const FileAccess& access_;
  const Resolver& resolver_;
  const RunRecord& run_;
  const Plan& plan_;
  const StepIndex steps_{plan_};
  PurgeOptions options_;
  std::map<const ObjectReader*, std::optional<bool>> keeps_versions_;
  std::map<std::string, Inventory> files_;  ///< By table. A suffix here is a whole location.
};

}  // namespace hivemend
