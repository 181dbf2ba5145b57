#include "host/environment.h"
#include "repair/run/journal.h"
#include "types/datetime.h"

namespace hivemend {

Result<std::vector<PurgeRecord>> Journal::Purges(const std::string& run) const {
  std::vector<PurgeRecord> purges;
  HM_TRY(Query("SELECT table_name, who, began_at, ended_at FROM purges WHERE run = ?", {run},
               [&](const SqliteStatement& row) {
                 purges.push_back({std::string(row.Text(0)), std::string(row.Text(1)), row.Integer(2), row.Integer(3)});
               }));
  return purges;
}

Result<Inventory> Journal::PurgedFiles(const std::string& run, const std::string& table) const {
  Inventory files;
  HM_TRY(Query("SELECT location, size, version FROM purged_files WHERE run = ? AND table_name = ?", {run, table},
               [&](const SqliteStatement& row) {
                 files.push_back({std::string(row.Text(0)), static_cast<std::uint64_t>(row.Integer(1)), 0,
                                  std::string(row.Text(2))});
               }));
  return files;
}

Status Journal::BeginPurge(const std::string& run, const std::string& table, const Inventory& files) {
  return Transaction([&] -> Status {
    HM_TRY(Query("INSERT OR IGNORE INTO purges VALUES (?, ?, ?, ?, NULL)", {run, table, WhoAndWhere(), Now()}));
    for (const InventoryItem& file : files)
      HM_TRY(Query("INSERT OR IGNORE INTO purged_files VALUES (?, ?, ?, ?, ?)",
                   {run, table, file.suffix, static_cast<std::int64_t>(file.size), file.version}));
    return {};
  });
}

Status Journal::EndPurge(const std::string& run, const std::string& table) {
  return Query("UPDATE purges SET ended_at = ? WHERE run = ? AND table_name = ?", {Now(), run, table});
}

}  // namespace hivemend
