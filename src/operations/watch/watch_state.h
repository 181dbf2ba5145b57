#pragma once

#include <map>
#include <optional>

#include "host/sqlite.h"
#include "model/alert.h"

namespace hivemend {

/// What a `watch` must still know after a restart, in the state folder. docs/stored-formats.md describes the file.
/// Each thread has its own.
class WatchState {
 public:
  struct Progress {
    bool has_begun = false;
    std::optional<std::int64_t> last_event;
    std::int64_t polled_at = 0;
  };

  /// A fault that a table had when it was last checked.
  struct Fault {
    std::string id;
    std::string rule;
    Severity severity = Severity::kNote;
    Strings columns;
    bool is_told = true;  ///< Otherwise it waits for a second look.
  };

  /// A table that is to be checked later.
  struct Waiting {
    TableChange change;
    std::int64_t due_at = 0;
    std::int64_t tries = 0;
  };

  struct Letter {
    std::int64_t id = 0;
    std::string alert;
    std::int64_t tries = 0;
  };

  static Result<WatchState> Open(const std::string& directory, const std::string& name);

  Status InTransaction(const std::function<Status()>& write) { return database_.InTransaction(write); }

  Result<Progress> ReadProgress() const;
  Status WriteProgress(const Progress& progress);
  Result<std::map<std::string, std::int64_t>> Fingerprints() const;
  Result<std::vector<Fault>> FaultsOf(const std::string& table) const;
  Status WriteTable(const std::string& table, std::int64_t fingerprint, const std::vector<Fault>& faults);
  Status ForgetTable(const std::string& table);

  Result<std::map<std::string, Waiting>> DueBy(std::int64_t time) const;
  /// One that waits already keeps its place.
  Status Postpone(const std::string& table, const Waiting& waiting);

  // An alert is kept until it has been printed and, if it is for a webhook, sent.
  Status AddAlert(const std::string& alert, bool is_for_webhook);
  Result<std::vector<Letter>> Unprinted() const;
  Status MarkPrinted(std::int64_t up_to_id);
  Result<std::optional<Letter>> NextToSend(std::int64_t time) const;
  Status MarkSent(std::int64_t id);
  Status RetryAt(std::int64_t id, std::int64_t time);
  Status RetryAllNow();

  Status AddCounts(WatchStatus& status) const;

 private:
  explicit WatchState(SqliteDatabase database) : database_(std::move(database)) {}

  SqliteDatabase database_;
};

}  // namespace hivemend
