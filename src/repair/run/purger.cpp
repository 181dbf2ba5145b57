#include "repair/run/purger.h"

#include <algorithm>
#include <ranges>

#include "base/wording.h"
#include "repair/move_safety.h"
#include "repair/run/drift.h"
#include "repair/run/switch_leftovers.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

struct Undone {
  bool is_finished = false;
  std::int64_t at = 0;
};

/// The tables that some undo of the run has begun to put back.
Result<std::map<std::string, Undone>> TablesUndone(const Journal& journal, const RunRecord& run, const Plan& plan) {
  HM_ASSIGN(const std::vector<RunRecord> runs, journal.Runs());
  std::map<std::string, Undone> tables;
  for (const RunRecord& undo : runs) {
    if (undo.undoes != run.id || !undo.metastore.IsSameAs(run.metastore)) continue;
    HM_ASSIGN(const Strings finished, journal.FinishedTables(undo.id));
    for (const PlannedTable& table : plan.tables) {
      HM_ASSIGN(const JournalEntries entries, journal.Entries(undo.id, table.name));
      // One that removed the copies itself has left nothing.
      if (!entries.empty())
        tables[table.name] = {Contains(finished, table.name) && !HasStaged(entries),
                              std::ranges::max(entries, {}, &JournalEntry::at).at};
    }
  }
  return tables;
}

}  // namespace

Result<Inventory> Purger::FilesOf(const JournalEntry& entry,
                                  const std::map<std::string, InventoryItem>* recorded) const {
  const std::string place(Lookup(entry.to, state::kPlace));
  HM_ASSIGN(const Address address, access_.Reach(place));
  HM_ASSIGN(Inventory files, FileAccess::Look(address));
  bool unchanged = files.empty() || recorded != nullptr ||
                   (address.store->objects() != nullptr ? files[0].version == Lookup(entry.to, state::kVersion)
                                                        : MarkOf(files) == Lookup(entry.to, state::kListing));
  for (InventoryItem& file : files) {
    file.suffix = place + file.suffix;
    if (recorded == nullptr) continue;
    const auto known = recorded->find(file.suffix);
    unchanged = unchanged && known != recorded->end() &&
                (file.IsDirectory() || (known->second.size == file.size && known->second.version == file.version));
  }
  return unchanged ? Result<Inventory>(std::move(files)) : Invalid("{} has changed since it was moved there", place);
}

Status Purger::Examine(const PlannedTable& table, const JournalEntries& entries, const References& references,
                       Purge& purge) {
  if (table.is_orphan) HM_TRY(references.CheckCanShowGarbage());
  if (table.rewrite)
    HM_TRY(CheckPlaceIsUnused(references, resolver_, table.rewrite->place, table.rewrite->backup_table));
  for (const auto& [source, target] : MovesIn(steps_.Of(table.name))) {
    if (!IsInQuarantine(target)) continue;
    HM_TRY(CheckPlaceIsUnused(references, resolver_, target));
    const Reference* heir = table.is_orphan && !options_.allows_reused ? references.Keeping(source) : nullptr;
    if (heir != nullptr)
      return Invalid(
          "{} now points to its old location. If that needs these files, undo the run; if not, give --allow-reused",
          heir->words);
  }
  HM_ASSIGN(const Inventory begun, journal_.PurgedFiles(run_.id, table.name));
  std::map<std::string, InventoryItem> recorded;
  for (const InventoryItem& file : begun) recorded[file.suffix] = file;
  std::vector<Inventory> found(entries.size());
  HM_ASSIGN(const Address first, access_.Reach(std::string(Lookup(entries.at(0).to, state::kPlace))));
  HM_TRY(access_.ForEach(first.store->IsRemote(), entries.size(), [&](std::size_t i) {
    return FilesOf(entries[i], begun.empty() ? nullptr : &recorded).transform([&](Inventory files) {
      found[i] = std::move(files);
    });
  }));
  files_[table.name].assign_range(found | std::views::join);
  purge.tally = Tally::In(MarkOf(files_[table.name]));
  return {};
}

Status Purger::ExamineSwitch(const PlannedTable& table, const JournalEntries& entries, const References& references,
                             const CatalogOpener& open_catalog, bool is_undone, Purge& purge) {
  HM_ASSIGN(const std::unique_ptr<StateReader> catalog, open_catalog());
  HM_TRY(CheckWasNotMigrated(*catalog, table));
  HM_ASSIGN(files_[table.name], LeftBySwitch(resolver_, references, *catalog, table, entries, is_undone));
  purge.tally = Tally::In(MarkOf(files_[table.name]));
  return {};
}

Result<std::vector<Purge>> Purger::Survey(const std::function<Result<References>()>& references,
                                          const CatalogOpener& open_catalog) {
  HM_ASSIGN(const Strings finished, journal_.FinishedTables(run_.id));
  HM_ASSIGN(const auto undone, TablesUndone(journal_, run_, plan_));
  HM_ASSIGN(const std::vector<PurgeRecord> earlier, journal_.Purges(run_.id));
  std::optional<References> read;
  std::vector<Purge> purges;
  for (const PlannedTable& table : plan_.tables) {
    HM_ASSIGN(JournalEntries entries, journal_.Entries(run_.id, table.name));
    const bool has_switched = HasStaged(entries);
    std::erase_if(entries, [&](const JournalEntry& entry) {
      return !has_switched && !IsInQuarantine(Lookup(entry.to, state::kPlace));
    });
    const auto begun = std::ranges::find(earlier, table.name, &PurgeRecord::table);
    const bool is_undone = undone.contains(table.name);
    if (entries.empty() || (is_undone && !(has_switched && undone.at(table.name).is_finished)) ||
        (begun != earlier.end() && begun->ended_at > 0))
      continue;
    Purge& purge =
        purges.emplace_back(run_.id, table.name, table.is_orphan,
                            is_undone ? undone.at(table.name).at : std::ranges::max(entries, {}, &JournalEntry::at).at);
    if (has_switched) purge.tally = table.ItsRewrite().tally;
    for (const JournalEntry& entry : entries) {
      if (!entry.items[0].ends_with('/')) purge.tally.Add(Tally::In(Lookup(entry.to, state::kListing)));
    }
    Status ready;
    if (!is_undone && !Contains(finished, table.name)) {
      ready = Invalid("the run did not finish with it; resume the run, or undo it");
    } else if (begun == earlier.end() && purge.moved_at + options_.retention > Now()) {
      ready = Invalid("it is kept for {}, until {} UTC; --retention changes that", Age(options_.retention),
                      Timestamp{purge.moved_at + options_.retention}.ToString());
    } else if (!read) {
      HM_ASSIGN(read, references());
    }
    if (ready && read)
      ready = has_switched ? ExamineSwitch(table, entries, *read, open_catalog, is_undone, purge)
                           : Examine(table, entries, *read, purge);
    purge.status = ready ? run_status::kReady : run_status::kRefused;
    if (!ready) purge.reason = ready.error().message;
    if (ready) purge.stays_as_versions = KeepsVersions(files_[table.name]);
  }
  return purges;
}

std::optional<bool> Purger::KeepsVersions(const Inventory& files) {
  const Result<Address> address = resolver_.Resolve(files.empty() ? "" : files[0].suffix);
  const ObjectReader* const bucket = address ? address->store->objects() : nullptr;
  if (bucket == nullptr) return false;
  if (!keeps_versions_.contains(bucket)) keeps_versions_[bucket] = bucket->KeepsVersions();
  return keeps_versions_[bucket];
}

Status Purger::DeleteFiles(const Purge& purge, const BackupDropper& drop_backup) {
  Inventory& files = files_.at(purge.table);
  HM_TRY(journal_.BeginPurge(run_.id, purge.table, files));
  const PlannedTable& table = *std::ranges::find(plan_.tables, purge.table, &PlannedTable::name);
  if (table.rewrite) HM_TRY(drop_backup(table));
  // Files first, and then each directory after those in it.
  std::ranges::sort(files, std::greater(), [](const InventoryItem& each) {
    return std::pair(!each.IsDirectory(), std::string_view(each.suffix));
  });
  const auto remove = [&](std::size_t i) -> Status {
    HM_ASSIGN(const Address address, access_.Reach(files[i].suffix));
    return access_.WriterFor(address).and_then(
        [&](const auto& writer) { return writer->RemoveVersion(address.path, files[i].version); });
  };
  const auto count = static_cast<std::size_t>(std::ranges::count(files, false, &InventoryItem::IsDirectory));
  const Result<Address> first = access_.Reach(files.empty() ? "" : files[0].suffix);
  HM_TRY(access_.ForEach(first && first->store->IsRemote(), count, remove));
  for (std::size_t i = count; i < files.size(); ++i) HM_TRY(remove(i));
  Strings targets;
  for (const auto& [source, target] : MovesIn(steps_.Of(purge.table))) targets.push_back(target);
  access_.Prune(targets);
  if (table.rewrite) {
    access_.RemoveEmptyDirectories(table.rewrite->place);
    // A switch has left these, and no partition uses them. The table's own directory stays.
    std::set<std::string> left;
    const std::string side = table.rewrite->Side();
    for (const InventoryItem& file : IsInQuarantine(files.empty() ? "" : files[0].suffix) ? Inventory() : files) {
      for (std::string_view above = ParentPath(file.suffix); above.size() > ParentPath(side).size();
           above = ParentPath(above))
        left.emplace(above);
    }
    access_.RemoveIfEmpty(left);
  }
  return journal_.EndPurge(run_.id, purge.table);
}

void Purger::Delete(Purge& purge, const BackupDropper& drop_backup) {
  const Status deleted = DeleteFiles(purge, drop_backup);
  purge.status = deleted ? run_status::kDone : run_status::kStopped;
  if (!deleted) purge.reason = deleted.error().message;
}

}  // namespace hivemend
