#include "base/hash.h"
#include "repair/run/journal.h"

// SQLite has no checksums, and an undo that misses a row would say that all is as before.

namespace hivemend {
namespace {

constexpr std::string_view kLastAttempt = "(SELECT max(number) FROM sittings WHERE run = ?1)";

}  // namespace

std::unexpected<Error> Journal::Damaged(std::string_view how) const {
  return Invalid("the journal {} is damaged: {}; restore it from a backup", path_, how);
}

Result<std::string> Journal::SealOf(const std::string& run) const {
  std::uint64_t sum = 0;
  HM_TRY(Query(
      "SELECT table_name, step, item, kind, state_before, state_after, done FROM changes WHERE run = ? AND step > 0",
      {run}, [&](const SqliteStatement& row) {
        sum += Hash(fmt::format("{:?} {} {:?} {:?} {} {} {}", row.Text(0), row.Integer(1), row.Text(2), row.Text(3),
                                row.Integer(4), row.Integer(5), row.Integer(6)));
      }));
  return fmt::format("{:016x}", sum);
}

Status Journal::Seal(const std::string& run) {
  HM_ASSIGN(const std::string seal, SealOf(run));
  HM_TRY(Query("CREATE TABLE IF NOT EXISTS seals (sitting INTEGER PRIMARY KEY, digest TEXT NOT NULL)", {}));
  return Query(fmt::format("INSERT OR REPLACE INTO seals VALUES ({}, ?2)", kLastAttempt), {run, seal});
}

Status Journal::Verify(const std::string& run) const {
  bool is_known = false;
  HM_TRY(Query("SELECT 1 FROM runs WHERE id = ?", {run}, [&](const SqliteStatement&) { is_known = true; }));
  if (!is_known) return {};
  std::string fault;
  HM_TRY(Query("PRAGMA integrity_check(1)", {}, [&](const SqliteStatement& row) { fault = row.Text(0); }));
  if (fault != "ok") return Damaged(ReplaceAll(fault, "\n", " "));
  bool are_states_whole = true;
  HM_TRY(Query(
      "SELECT digest, fields FROM (SELECT state_before AS id FROM changes WHERE run = ?1 UNION "
      "SELECT state_after FROM changes WHERE run = ?1) LEFT JOIN states USING (id)",
      {run},
      [&](const SqliteStatement& row) { are_states_whole = are_states_whole && Sha256(row.Text(1)) == row.Text(0); }));
  if (!are_states_whole) return Damaged("a state that it refers to is missing or altered");
  // An attempt that was killed has no seal.
  bool has_seals = false;
  HM_TRY(
      Query("SELECT 1 FROM sqlite_schema WHERE name = 'seals'", {}, [&](const SqliteStatement&) { has_seals = true; }));
  std::string sealed;
  if (has_seals)
    HM_TRY(Query(fmt::format("SELECT digest FROM seals WHERE sitting = {}", kLastAttempt), {run},
                 [&](const SqliteStatement& row) { sealed = row.Text(0); }));
  HM_ASSIGN(const std::string seal, sealed.empty() ? "" : SealOf(run));
  return seal == sealed ? Status() : Damaged(fmt::format("the changes of run {} are not those that it recorded", run));
}

}  // namespace hivemend
