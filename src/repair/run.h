#pragma once

#include "model/tally.h"
#include "repair/plan.h"

namespace hivemend {

namespace run_status {
inline constexpr const char* kUnfinished = "unfinished";  ///< Running, or killed.
inline constexpr const char* kStopped = "stopped";
inline constexpr const char* kRefused = "refused";
inline constexpr const char* kReady = "ready";  ///< Of a purge that has passed its checks.
inline constexpr const char* kDone = "done";
inline constexpr const char* kUndoing = "partly undone";
inline constexpr const char* kUndone = "undone";
}  // namespace run_status

/// One attempt of a run: a run that was resumed has several.
struct Attempt {
  std::int64_t began_at = 0;
  std::int64_t ended_at = 0;  ///< 0 if it was killed.
  std::string who;
  std::string outcome;
};

/// An apply of a plan, or the undo of one.
struct RunRecord {
  std::string id;
  std::string undoes;  ///< The id of a run; empty for an apply.
  std::string plan_hash;
  std::string purpose;
  MetastoreName metastore;
  Strings mappings;
  std::string status;
  std::vector<Attempt> attempts;
  std::uint64_t changes = 0;
};

/// The same change to some items, as it was recorded before it was written.
struct JournalEntry {
  std::string run;
  std::string table;
  int step = 0;  ///< 0 for the table's lock.
  const StepType* type = nullptr;
  Strings items;
  State from;  ///< These hold only `exists` and the fields that differ.
  State to;
  bool done = false;                ///< Otherwise it may or may not have been written, or only in part.
  std::int64_t in_doubt_until = 0;  ///< Until then, a request that got no answer may still be carried out.
  std::int64_t at = 0;
};

using JournalEntries = std::vector<JournalEntry>;

/// What one attempt did with one table.
struct TableResult {
  std::string table;
  std::string status;  ///< done, stopped or refused.
  std::uint64_t changes = 0;
  Strings messages;
  bool awaits_cutover = false;  ///< It stopped where --copy-only asks.
  bool can_resume = true;       ///< Otherwise only an undo leads on.
};

/// What a run has in quarantine for one table or orphan.
struct Purge {
  std::string run;
  std::string table;
  bool is_orphan = false;
  std::int64_t moved_at = 0;
  Tally tally;
  std::string status;  ///< ready, refused, stopped or done.
  std::string reason;
  std::optional<bool> stays_as_versions =
      false;  ///< In its bucket, so that no space is freed. Nothing if that is not known.
};

/// The journal's note that one has begun.
struct PurgeRecord {
  std::string table;
  std::string who;
  std::int64_t began_at = 0;
  std::int64_t ended_at = 0;
};

}  // namespace hivemend
