#include "repair/run/journal.h"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "base/hash.h"
#include "host/environment.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr int kJournalFormatVersion = 1;

constexpr std::string_view kJournalTables = R"(
CREATE TABLE plans (hash TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE runs (id TEXT PRIMARY KEY, undoes TEXT NOT NULL, plan_hash TEXT NOT NULL, purpose TEXT NOT NULL,
  metastore TEXT NOT NULL, mappings TEXT NOT NULL, status TEXT NOT NULL);
CREATE TABLE sittings (number INTEGER PRIMARY KEY, run TEXT NOT NULL, began_at INTEGER NOT NULL, ended_at INTEGER,
  who TEXT NOT NULL, outcome TEXT);
CREATE TABLE states (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, fields TEXT NOT NULL);
CREATE TABLE changes (run TEXT, table_name TEXT, step INTEGER, item TEXT, kind TEXT NOT NULL,
  state_before INTEGER NOT NULL, state_after INTEGER NOT NULL, done INTEGER NOT NULL, in_doubt_until INTEGER NOT NULL,
  at INTEGER NOT NULL, PRIMARY KEY (run, table_name, step, item)) WITHOUT ROWID;
CREATE INDEX changes_in_doubt ON changes (table_name) WHERE in_doubt_until > 0;
CREATE TABLE finished_tables (run TEXT, table_name TEXT, PRIMARY KEY (run, table_name));
CREATE TABLE purges (run TEXT, table_name TEXT, who TEXT NOT NULL, began_at INTEGER NOT NULL, ended_at INTEGER,
  PRIMARY KEY (run, table_name));
CREATE TABLE purged_files (run TEXT, table_name TEXT, location TEXT, size INTEGER NOT NULL, version TEXT NOT NULL,
  PRIMARY KEY (run, table_name, location)) WITHOUT ROWID;
)";

Json Parsed(std::string_view text) { return Json::Parse(text).value_or(Json()); }

}  // namespace

Result<Journal> Journal::Open(const std::string& directory, Use use) {
  namespace fs = std::filesystem;
  std::error_code failed;
  const std::string path = fs::absolute(fs::path(directory) / "journal.db", failed);
  // SQLite gives its other files the mode of this one.
  if (use == Use::kWrite && !fs::exists(path, failed)) mknod(path.c_str(), S_IFREG | 0600, 0);
  fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, failed);
  const bool exists = fs::exists(path, failed);
  // Even a reader must be able to roll back what a killed run left half written. SQLite falls back to reading only.
  Result<SqliteDatabase> database =
      SqliteDatabase::OpenForWriting(use == Use::kRead && !exists && !failed ? ":memory:" : path);
  if (!database)
    return Fail(ErrorKind::kUnreadable, "cannot open the journal {}: {}; --state-dir says where it is kept", path,
                database.error().message);
  Journal journal(path, *std::move(database));
  HM_TRY(journal.Prepare());
  return journal;
}

Status Journal::Prepare() {
  HM_TRY(Query("PRAGMA busy_timeout = 30000", {}));
  HM_TRY(Query("PRAGMA synchronous = EXTRA", {}));
  std::int64_t version = 0;
  const auto read_version = [&] {
    return Query("PRAGMA user_version", {}, [&](const SqliteStatement& row) { version = row.Integer(0); });
  };
  HM_TRY(read_version());
  if (version > kJournalFormatVersion)
    return Unsupported("the journal {} has format version {}, and this hivemend reads up to {}; upgrade it", path_,
                       version, kJournalFormatVersion);
  if (version > 0) return {};
  return Transaction([&] -> Status {
    HM_TRY(read_version());  // Another process may have been first.
    const Status made =
        version > 0
            ? Status()
            : database_.Execute(fmt::format("{} PRAGMA user_version = {}", kJournalTables, kJournalFormatVersion));
    return made ? made : Within("the journal " + path_, made.error());
  });
}

Result<FileLock> Journal::Claim(std::string_view name) const {
  const std::string path = std::filesystem::path(path_).replace_filename("journal.lock");
  std::ofstream(path, std::ios::app).close();
  return TryFileLock(path, name);
}

Status Journal::Query(std::string_view sql, std::initializer_list<Argument> arguments, const Visitor& visit) const {
  const Status ran =
      database_.Prepare(sql).and_then([&](SqliteStatement statement) { return statement.Run(arguments, visit); });
  return ran ? ran : Within("the journal " + path_, ran.error());
}

Status Journal::Transaction(const std::function<Status()>& work) {
  HM_TRY(Query("BEGIN IMMEDIATE", {}));
  Status done = work().and_then([&] { return Query("COMMIT", {}); });
  if (!done) std::ignore = Query("ROLLBACK", {});
  return done;
}

Result<std::vector<RunRecord>> Journal::Runs() const {
  std::vector<RunRecord> runs;
  std::map<std::string, std::size_t, std::less<>> places;
  HM_TRY(
      Query("SELECT id, undoes, plan_hash, purpose, metastore, mappings, status, "
            "(SELECT count(*) FROM changes WHERE run = id AND step > 0) FROM runs "
            "JOIN (SELECT run, max(number) AS last FROM sittings GROUP BY run) ON run = id ORDER BY last DESC",
            {}, [&](const SqliteStatement& row) {
              const Json metastore = Parsed(row.Text(4));
              places.emplace(row.Text(0), runs.size());
              runs.push_back({.id = std::string(row.Text(0)),
                              .undoes = std::string(row.Text(1)),
                              .plan_hash = std::string(row.Text(2)),
                              .purpose = std::string(row.Text(3)),
                              .metastore = MetastoreName::From(metastore),
                              .mappings = Parsed(row.Text(5)).AsStrings(),
                              .status = std::string(row.Text(6)),
                              .changes = static_cast<std::uint64_t>(row.Integer(7))});
            }));
  HM_TRY(Query("SELECT run, began_at, ended_at, who, outcome FROM sittings ORDER BY number", {},
               [&](const SqliteStatement& row) {
                 if (const auto place = places.find(row.Text(0)); place != places.end())
                   runs[place->second].attempts.push_back(
                       {row.Integer(1), row.Integer(2), std::string(row.Text(3)), std::string(row.Text(4))});
               }));
  return runs;
}

Result<std::string> Journal::PlanText(const std::string& hash) const {
  std::string text;
  HM_TRY(
      Query("SELECT text FROM plans WHERE hash = ?", {hash}, [&](const SqliteStatement& row) { text = row.Text(0); }));
  return text;
}

Result<JournalEntries> Journal::EntriesWhere(std::string_view test, std::initializer_list<Argument> arguments) const {
  JournalEntries entries;
  bool damaged = false;
  Status known;
  const auto state_in = [&](std::string_view text) {
    const Json fields = Parsed(text);
    damaged = damaged || !fields.IsObject();
    return StateFromJson(fields);
  };
  HM_TRY(Query(
      fmt::format(
          "SELECT run, table_name, step, kind, json_group_array(item ORDER BY item), (SELECT fields FROM states WHERE "
          "id = state_before), "
          "(SELECT fields FROM states WHERE id = state_after), done, in_doubt_until, max(at) FROM changes WHERE {} "
          "GROUP BY run, step, state_before, state_after, done, in_doubt_until ORDER BY run, step, min(item)",
          test),
      arguments, [&](const SqliteStatement& row) {
        const Result<const StepType*> type = FindStepType(row.Text(3));
        if (!type) known = Within("the journal " + path_, type.error());
        entries.push_back({std::string(row.Text(0)), std::string(row.Text(1)), static_cast<int>(row.Integer(2)),
                           type.value_or(nullptr), Parsed(row.Text(4)).AsStrings(), state_in(row.Text(5)),
                           state_in(row.Text(6)), row.Integer(7) != 0, row.Integer(8), row.Integer(9)});
      }));
  HM_TRY(known);
  // An empty state means that the thing did not exist, so a lost one must not pass for that.
  if (damaged) return Damaged("a state that it refers to is missing");
  return entries;
}

Result<JournalEntries> Journal::Entries(const std::string& run, const std::string& table) const {
  return EntriesWhere("run = ? AND table_name = ? AND step > 0", {run, table});
}

Result<JournalEntries> Journal::EntriesInDoubt(const std::string& table) const {
  return EntriesWhere("table_name = ? AND in_doubt_until > 0", {table});
}

Result<bool> Journal::HasTouched(const std::string& run, const std::string& table) const {
  bool found = false;
  HM_TRY(Query("SELECT 1 FROM changes WHERE run = ? AND table_name = ? LIMIT 1", {run, table},
               [&](const SqliteStatement&) { found = true; }));
  return found;
}

Result<Strings> Journal::FinishedTables(const std::string& run) const {
  Strings tables;
  HM_TRY(Query("SELECT table_name FROM finished_tables WHERE run = ?", {run},
               [&](const SqliteStatement& row) { tables.emplace_back(row.Text(0)); }));
  return tables;
}

Status Journal::BeginAttempt(const RunRecord& run, const std::string& plan_text) {
  return Transaction([&] -> Status {
    HM_TRY(Query("INSERT OR IGNORE INTO plans VALUES (?, ?)", {run.plan_hash, plan_text}));
    HM_TRY(Query("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {run.id, run.undoes, run.plan_hash, run.purpose, run.metastore.ToJson().Dump(),
                  Json(run.mappings).Dump(), run_status::kUnfinished}));
    return Query("INSERT INTO sittings (run, began_at, who) VALUES (?, ?, ?)", {run.id, Now(), WhoAndWhere()});
  });
}

Status Journal::EndAttempt(const std::string& run, const std::string& status, const std::string& outcome) {
  return Transaction([&] -> Status {
    HM_TRY(Query(
        "UPDATE sittings SET ended_at = ?, outcome = ? WHERE number = (SELECT max(number) FROM sittings WHERE run = ?)",
        {Now(), outcome, run}));
    HM_TRY(SetStatus(run, status));
    return Seal(run);
  });
}

Status Journal::SetStatus(const std::string& run, const std::string& status) {
  return Query("UPDATE runs SET status = ? WHERE id = ?", {status, run});
}

Status Journal::FinishTable(const std::string& run, const std::string& table) {
  return Query("INSERT OR IGNORE INTO finished_tables VALUES (?, ?)", {run, table});
}

Result<std::int64_t> Journal::StateId(const State& state) {
  const std::string fields = Json(Json::Object(state.begin(), state.end())).Dump();
  std::int64_t id = 0;
  HM_TRY(
      Query("INSERT INTO states (digest, fields) VALUES (?, ?) ON CONFLICT DO UPDATE SET digest = digest RETURNING id",
            {Sha256(fields), fields}, [&](const SqliteStatement& row) { id = row.Integer(0); }));
  return id;
}

Status Journal::Record(const JournalEntry& heading, std::span<const Transition> changes) {
  if (changes.empty()) return {};
  return Transaction([&] -> Status {
    std::map<State, std::int64_t> ids;
    HM_ASSIGN(SqliteStatement insert,
              database_.Prepare("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"));
    for (const Transition& change : changes) {
      for (const State* state : {&change.from, &change.to}) {
        if (ids.contains(*state)) continue;
        HM_ASSIGN(ids[*state], StateId(*state));
      }
      const Status added =
          insert.Run({heading.run, heading.table, heading.step, change.item, heading.type->name, ids.at(change.from),
                      ids.at(change.to), heading.done ? 1 : 0, heading.in_doubt_until, heading.at},
                     nullptr);
      if (!added) return Within("the journal " + path_, added.error());
    }
    return {};
  });
}

}  // namespace hivemend
