#include "operations/history/table_histories.h"

#include <algorithm>
#include <filesystem>

#include "model/location.h"
#include "operations/history/same_table.h"
#include "operations/state_directory.h"
#include "rules/analysis/column_changes.h"

namespace hivemend {
namespace {

constexpr std::int64_t kKeptUnseen = 90 * kSecondsPerDay;

/// A history is about files, so it goes by where they are: the same by Thrift, by the database and from each night's
/// dump.
std::string KeyOfWarehouse(const Warehouse& warehouse) {
  return warehouse.resolver().Identity(warehouse.resolver().warehouse().ToString());
}

/// The part of a record that lies within these times.
ColumnEras PartWithin(ColumnEras eras, std::int64_t first, std::int64_t last) {
  std::erase_if(eras, [&](const ColumnEra& era) { return era.until < first || era.from > last; });
  for (ColumnEra& era : eras) era.until = std::min(era.until, last);
  return eras;
}

/// Each ALTER in the log goes before the era in which its result was first seen.
ColumnEras Merged(ColumnEras recorded, const ColumnEras& logged) {
  ColumnEras eras;
  auto next = logged.begin();
  for (ColumnEra& era : recorded) {
    for (; next != logged.end() && next->from <= era.from; ++next) Extend(eras, *next);
    Extend(eras, std::move(era));
  }
  for (; next != logged.end(); ++next) Extend(eras, *next);
  return eras;
}

}  // namespace

TableHistories::TableHistories(const Warehouse& warehouse, std::string directory, std::int64_t seen_at,
                               Observer& observer)
    : warehouse_(warehouse),
      directory_(std::move(directory)),
      seen_at_(seen_at),
      observer_(observer),
      file_(HistoryFile::Open(directory_, KeyOfWarehouse(warehouse), false)) {
  if (!file_ && file_.error().kind != ErrorKind::kAbsent) Report(Error(file_.error()));
}

void TableHistories::Report(const Error& error) {
  std::string problem = fmt::format("the history of columns, {}/{}, ", directory_, HistoryFile::kName);
  const bool is_damaged = error.kind == ErrorKind::kInvalid;
  file_ = Fail(is_damaged ? ErrorKind::kAbsent : error.kind, "{}", error.message);
  problem +=
      is_damaged
          ? fmt::format(
                "is damaged ({}). It is now {}, and a new one begins; --since with an old snapshot finds what it knew",
                error.message, SetStateFileAside(directory_, HistoryFile::kName))
          : "cannot be used: " + error.message;
  observer_.Tell(problem, false);
  problems_.push_back(std::move(problem));
}

Status TableHistories::UseOlder(const std::string& given) {
  Result<OlderMetastore> older = OlderMetastore::Open(given, warehouse_, seen_at_);
  if (!older) return Within("--since " + WithoutCredentials(given), older.error());
  older_ = *std::move(older);
  return {};
}

void TableHistories::UseEvent(const MetastoreEvent& event) {
  if (!event.change || event.is_load) return;
  const auto& [before, after] = *event.change;
  if (!HasRecordedColumns(before) || !HasRecordedColumns(after)) return;
  ColumnEras sightings = std::exchange(logged_[before.FullName()], {});
  // The server's clock may be ahead of ours.
  const std::int64_t at = std::min(event.at, seen_at_);
  sightings.push_back(ColumnEra::Sighting(before, at));
  ColumnEra& changed = sightings.emplace_back(ColumnEra::Sighting(after, at));
  changed.changed_at = at;
  changed.changed_by = event.who;
  logged_[after.FullName()] = std::move(sightings);
}

void TableHistories::BeginRecording(bool afresh) {
  records_ = !directory_.empty();
  afresh_ = afresh;
}

Result<ColumnEras> TableHistories::Stored(const ColumnEra& sighting) {
  if (!file_) return ColumnEras();
  HM_ASSIGN(std::vector<ColumnEras> named, file_->Named(sighting.table));
  return FindSameTable(warehouse_, sighting, std::move(named), [&] { return file_->Like(sighting); });
}

void TableHistories::AddLater(ColumnEras& eras, const ColumnEra& sighting) const {
  const auto unchanged = unchanged_until_.find(sighting.table);
  if (!eras.empty() && unchanged != unchanged_until_.end())
    eras.back().until = std::max(eras.back().until, std::min(unchanged->second, seen_at_));
  if (const auto logged = logged_.find(sighting.table); logged != logged_.end())
    eras = Merged(std::move(eras), logged->second);
  Extend(eras, sighting);
}

std::shared_ptr<const ColumnHistory> TableHistories::HistoryOf(const Table& table) {
  if (afresh_ || !HasRecordedColumns(table)) return nullptr;
  const ColumnEra sighting = ColumnEra::Sighting(table, seen_at_);
  Result<ColumnEras> older = older_ ? older_->Find(sighting) : ColumnEras();
  std::unique_lock lock(mutex_);
  if (!older)
    problems_.push_back(fmt::format("--since: {} could not be read: {}", sighting.table, older.error().message));
  const Result<ColumnEras> stored = Stored(sighting);
  if (!stored) Report(stored.error());
  lock.unlock();

  ColumnEras eras = std::move(older).value_or({});
  for (ColumnEra& era : PartWithin(stored.value_or({}), eras.empty() ? 0 : eras[0].until + 1, seen_at_))
    Extend(eras, std::move(era));
  AddLater(eras, sighting);
  return FollowEras(std::move(eras));
}

void TableHistories::Note(const TableFacts& facts, bool has_every_partition) {
  if (!records_ || !HasRecordedColumns(facts.table)) return;
  ColumnEra sighting = ColumnEra::Sighting(facts.table, seen_at_);
  ReorderedPartitionFinder finder(facts.table);
  for (const PartitionFacts& partition : facts.partitions) finder.Add(partition.name, *partition.storage);
  if (has_every_partition) sighting.partitions = std::move(finder).Take();
  const std::scoped_lock lock(mutex_);
  // A second look comes later than `seen_at_`.
  sightings_.try_emplace(facts.table.FullName(), std::move(sighting));
}

void TableHistories::Save(bool tidies) {
  const auto write = [&]() -> Status {
    for (const auto& [name, sighting] : sightings_) {
      HM_ASSIGN(ColumnEras eras, Stored(sighting));
      if (!afresh_ && !eras.empty() && eras.back().until > seen_at_) continue;
      if (!eras.empty() && (eras.back().table != name || eras.back().created != sighting.created))
        HM_TRY(file_->Remove(eras.back()));
      afresh_ ? void(eras = {sighting}) : AddLater(eras, sighting);
      HM_TRY(file_->Put(eras));
    }
    return tidies ? file_->RemoveUnseenSince(seen_at_ - kKeptUnseen) : Status();
  };
  // Damage may come to light only now, and then a new file takes what was seen.
  for (int tries = 0; tries < 2 && !sightings_.empty() && (file_ || file_.error().kind == ErrorKind::kAbsent);
       ++tries) {
    file_ = HistoryFile::Open(directory_, KeyOfWarehouse(warehouse_), true);
    const Status saved = file_.and_then([&](HistoryFile& file) { return file.InTransaction(write); });
    // A user with no home, as in a container, has no nights to compare.
    if (std::error_code failed; saved || !std::filesystem::is_directory(directory_, failed)) return;
    Report(saved.error());
  }
}

}  // namespace hivemend
