#pragma once

#include <span>

#include "host/file_lock.h"
#include "host/sqlite.h"
#include "repair/run.h"
#include "storage/inventory.h"

namespace hivemend {

/// The record of every run, in one SQLite file. Each call that writes is durable when it returns.
/// docs/stored-formats.md has the tables and the invariants.
class Journal {
 public:
  enum class Use : std::uint8_t { kRead, kWrite };

  /// A journal that does not exist reads as an empty one.
  static Result<Journal> Open(const std::string& directory, Use use);
  const std::string& path() const { return path_; }
  /// Refuses a journal that is damaged, or whose record of this run is not as its last attempt left it.
  Status Verify(const std::string& run) const;

  /// Excludes the other processes that use this journal. Null if one holds the name.
  Result<FileLock> Claim(std::string_view name) const;

  /// The one that was last worked on comes first.
  Result<std::vector<RunRecord>> Runs() const;
  Result<std::string> PlanText(const std::string& hash) const;
  /// By step, without those of locks.
  Result<JournalEntries> Entries(const std::string& run, const std::string& table) const;
  /// Those of any run that may still be carried out.
  Result<JournalEntries> EntriesInDoubt(const std::string& table) const;
  /// If only by taking its lock.
  Result<bool> HasTouched(const std::string& run, const std::string& table) const;
  Result<Strings> FinishedTables(const std::string& run) const;

  Result<std::vector<PurgeRecord>> Purges(const std::string& run) const;

  /// What a purge set out to delete. Each suffix is a whole location.
  Result<Inventory> PurgedFiles(const std::string& run, const std::string& table) const;

  /// From here on the table cannot be undone.
  Status BeginPurge(const std::string& run, const std::string& table, const Inventory& files);
  Status EndPurge(const std::string& run, const std::string& table);

  /// Starts a run or goes on with it.
  Status BeginAttempt(const RunRecord& run, const std::string& plan_text);
  Status EndAttempt(const std::string& run, const std::string& status, const std::string& outcome);
  Status SetStatus(const std::string& run, const std::string& status);
  Status FinishTable(const std::string& run, const std::string& table);
  /// Adds the changes, each in place of what there was for its item. `heading` gives all but items and states.
  Status Record(const JournalEntry& heading, std::span<const Transition> changes);

 private:
  using Argument = SqliteStatement::Argument;
  using Visitor = std::function<void(const SqliteStatement&)>;

  Journal(std::string path, SqliteDatabase database) : path_(std::move(path)), database_(std::move(database)) {}

  Status Query(std::string_view sql, std::initializer_list<Argument> arguments, const Visitor& visit = nullptr) const;
  Status Transaction(const std::function<Status()>& work);
  Status Prepare();
  /// A digest of all the changes of a run.
  Result<std::string> SealOf(const std::string& run) const;
  Status Seal(const std::string& run);
  std::unexpected<Error> Damaged(std::string_view how) const;
  Result<std::int64_t> StateId(const State& state);
  Result<JournalEntries> EntriesWhere(std::string_view test, std::initializer_list<Argument> arguments) const;

  std::string path_;
  SqliteDatabase database_;
};

}  // namespace hivemend
