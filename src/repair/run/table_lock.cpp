#include "repair/run/table_lock.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/fatal.h"
#include "host/environment.h"
#include "repair/run/executor.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// Tests make it shorter.
std::int64_t LeaseSeconds() { return ParseInteger(Environment("HIVEMEND_LEASE_SECONDS")).value_or(600); }

}  // namespace

Status TableLock::TakeLocally() {
  const MetastoreName& metastore = context_.run.metastore;
  HM_ASSIGN(local_, metastore.IsLive() ? context_.journal.Claim("table " + step_.table)
                                       : TryFileLock(metastore.addresses.at(0), step_.table));
  return local_ ? Status() : Invalid("another run on this host is working on it");
}

// A lease reads "RUN UNTIL WHO".
Status TableLock::CheckFree(std::string_view lease) const {
  const std::vector<std::string_view> words = Split(lease, ' ');
  const std::int64_t until = words.size() < 3 ? 0 : ParseInteger(words[1]).value_or(0);
  if (until <= Now()) return {};
  HM_ASSIGN(const std::vector<RunRecord> runs, context_.journal.Runs());
  // A run of this journal that were still alive would hold the local lock.
  if (std::ranges::contains(runs, words[0], &RunRecord::id)) return {};
  return Invalid("run {} of {} is working on it; if that has died, its lock expires at {} UTC", words[0], words[2],
                 Timestamp{until}.ToString());
}

Status TableLock::WriteLease(bool holds) {
  const std::string old = lease_;
  const std::string fresh = fmt::format("{} {} {}", context_.run.id, Now() + LeaseSeconds(), WhoAndWhere());
  return Executor(context_, step_, runner_, {})
      .ExecuteBatch({""},
                    [&](const std::string&, const State& now) -> Result<State> {
                      const std::string_view found = Lookup(now, state::kLock);
                      if (!holds) return found == old ? Patched(now, {state::kLock}, {}) : now;
                      if (now.empty()) return Invalid("it is gone");
                      HM_TRY(CheckFree(found));
                      lease_ = fresh;
                      renew_at_ = Now() + LeaseSeconds() / 2;
                      return Patched(now, {state::kLock}, {{state::kLock, fresh}});
                    })
      .transform([](std::size_t) {});
}

Status TableLock::TakeLease() {
  if (!context_.run.metastore.IsLive()) return {};
  HM_ASSIGN(const State before, context_.catalog.ReadTable(step_.table));
  HM_TRY(CheckFree(Lookup(before, state::kLock)));
  const auto began = std::chrono::steady_clock::now();
  HM_TRY(WriteLease(true));
  // Through Thrift a rival may have read the table before this write, and write its own lease after it. The last wins.
  if (!runner_.SettlesByLooking(step_))
    std::this_thread::sleep_for(std::max<std::chrono::nanoseconds>(std::chrono::milliseconds(100),
                                                                   2 * (std::chrono::steady_clock::now() - began)));
  return context_.catalog.ReadTable(step_.table).and_then([&](const State& table) { return Keep(table); });
}

Status TableLock::Keep(const State& table) {
  if (lease_.empty()) return {};
  const std::string_view found = Lookup(table, state::kLock);
  if (found != lease_) {
    HM_TRY(CheckFree(found));
    return Invalid("its lock is gone, so something else has written the table meanwhile");
  }
  return Now() < renew_at_ ? Status() : WriteLease(true);
}

Status TableLock::KeepDuring(const std::function<Status()>& work) {
  if (lease_.empty()) return work();
  const auto renew = [this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
      if (Now() < renew_at_) continue;
      if (!context_.catalog.ReadTable(step_.table).and_then([&](const State& table) { return Keep(table); })) return;
    }
  };
  std::jthread keeper;
  try {
    keeper = std::jthread(renew);
  } catch (const std::system_error& error) {
    return Invalid("its lock cannot be kept, since {}", WordsFor(error));
  }
  return work();
}

Status TableLock::Release() {
  if (lease_.empty()) return {};
  HM_ASSIGN(const JournalEntries doubts, context_.journal.EntriesInDoubt(step_.table));
  // While a write may still land, no other host must start on the table.
  if (std::ranges::contains(doubts, context_.run.id, &JournalEntry::run)) return {};
  return WriteLease(false);
}

}  // namespace hivemend
