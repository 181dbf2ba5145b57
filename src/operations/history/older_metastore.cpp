#include "operations/history/older_metastore.h"

#include <algorithm>

#include "base/wording.h"
#include "operations/history/history_file.h"
#include "operations/history/same_table.h"
#include "types/datetime.h"

namespace hivemend {

Result<OlderMetastore> OlderMetastore::Open(const std::string& given, const Warehouse& now, std::int64_t seen_at) {
  OlderMetastore older;
  older.now_ = &now;
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(given, now.access()));
  HM_ASSIGN(older.then_, Warehouse::Open(source, now.access(), now.resolver()));
  HM_ASSIGN(const CatalogHistory history, older.then_->catalog().History({}));
  for (const TableEvent& stamp : history.stamps) older.last_stamp_ = std::max(older.last_stamp_, stamp.at);
  // A server that holds a restored backup does not say when that was made.
  older.time_ = std::min(older.then_->catalog().Info().copied_at.value_or(older.last_stamp_), seen_at);
  for (const TableOutline& outline : older.then_->outlines()) {
    const TableOutline* const namesake = now.Named(outline.table.FullName());
    if (namesake == nullptr || namesake->table.created != outline.table.created)
      older.renamed_or_dropped_.emplace(outline.table.created, &outline);
  }
  HM_TRY(older.CheckIsSameMetastore());
  if (older.last_stamp_ > seen_at + kSecondsPerDay)
    return Invalid("it has a change from {} UTC, so it is newer than the metastore that is checked",
                   Timestamp{older.last_stamp_}.ToString());
  return older;
}

Status OlderMetastore::CheckIsSameMetastore() const {
  const std::string root = then_->resolver().warehouse().ToString();
  if (const std::string own = now_->resolver().warehouse().ToString(); root != own)
    return Invalid("it is from another metastore: its warehouse is {}, and this one's is {}", root, own);
  std::size_t kept = 0;
  std::size_t namesakes = 0;
  std::size_t strangers = 0;  // They existed before its last change, and yet it lacks them.
  for (const TableOutline& outline : now_->outlines()) {
    const std::int64_t created = outline.table.created;
    const TableOutline* const namesake = then_->Named(outline.table.FullName());
    const bool is_kept = (namesake != nullptr && namesake->table.created == created) ||
                         (created > 0 && renamed_or_dropped_.count(created) == 1);
    kept += is_kept ? 1 : 0;
    namesakes += namesake != nullptr ? 1 : 0;
    strangers += !is_kept && created > 0 && created < last_stamp_ ? 1 : 0;
  }
  if (kept + namesakes == 0 && !then_->outlines().empty())
    return Invalid("it is from another metastore: the two have no table in common");
  if (strangers > kept)
    return Invalid("it is from another metastore: it lacks {} that this one had at the time",
                   Count(strangers, "table"));
  return {};
}

Result<std::vector<ColumnEras>> OlderMetastore::Read(const std::vector<const TableOutline*>& outlines) const {
  std::vector<ColumnEras> records;
  for (const TableOutline* outline : outlines) {
    if (outline == nullptr) continue;
    HM_ASSIGN(const Table table, then_->catalog().ReadTable(*outline));
    if (!HasRecordedColumns(table)) continue;
    ReorderedPartitionFinder finder(table);
    HM_TRY(then_->catalog().ReadPartitions(table, [&](const std::vector<Partition>& batch) {
      for (const Partition& partition : batch) {
        if (partition.storage) finder.Add(partition.name, *partition.storage);
      }
    }));
    records.emplace_back().emplace_back(ColumnEra::Sighting(table, time_)).partitions = std::move(finder).Take();
  }
  return records;
}

Result<ColumnEras> OlderMetastore::Find(const ColumnEra& sighting) const {
  HM_ASSIGN(std::vector<ColumnEras> named, Read({then_->Named(sighting.table)}));
  return FindSameTable(*now_, sighting, std::move(named), [&]() -> Result<std::vector<ColumnEras>> {
    constexpr std::size_t kMaxCandidates = 20;
    std::vector<const TableOutline*> outlines;
    for (auto [at, end] = renamed_or_dropped_.equal_range(sighting.created);
         at != end && outlines.size() < kMaxCandidates; ++at)
      outlines.push_back(at->second);
    HM_ASSIGN(std::vector<ColumnEras> like, Read(outlines));
    std::erase_if(like, [&](const ColumnEras& eras) {
      return eras[0].path != sighting.path && DigestOfNames(*eras[0].columns) != DigestOfNames(*sighting.columns);
    });
    return like;
  });
}

}  // namespace hivemend
