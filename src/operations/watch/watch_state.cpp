#include "operations/watch/watch_state.h"

#include "operations/state_directory.h"

namespace hivemend {
namespace {

constexpr std::int64_t kWatchFormatVersion = 1;

constexpr const char* kWatchSchema = R"(
CREATE TABLE progress (one INTEGER PRIMARY KEY, last_event INTEGER, polled_at INTEGER);
CREATE TABLE tables (name TEXT PRIMARY KEY, fingerprint INTEGER);
CREATE TABLE faults (name TEXT, id TEXT, rule TEXT, severity TEXT, columns TEXT, is_told INTEGER);
CREATE INDEX faults_by_table ON faults (name);
CREATE TABLE waiting (name TEXT PRIMARY KEY, due_at INTEGER, tries INTEGER, what TEXT, who TEXT, at INTEGER, event INTEGER);
CREATE TABLE alerts (id INTEGER PRIMARY KEY AUTOINCREMENT, alert TEXT, to_print INTEGER, to_send INTEGER,
                     tries INTEGER DEFAULT 0, retry_at INTEGER DEFAULT 0);
)";

constexpr const char* kRemoveDoneAlerts = "DELETE FROM alerts WHERE NOT to_print AND NOT to_send";

using Row = SqliteStatement;

}  // namespace

Result<WatchState> WatchState::Open(const std::string& directory, const std::string& name) {
  HM_ASSIGN(SqliteDatabase database, OpenStateDatabase(directory, name, kWatchFormatVersion, kWatchSchema));
  std::string verdict;
  HM_TRY(database.Run("PRAGMA quick_check(1)", {}, [&](const Row& row) { verdict = row.Text(0); }));
  if (verdict != "ok") return Invalid("{}", verdict);
  return WatchState(std::move(database));
}

Result<WatchState::Progress> WatchState::ReadProgress() const {
  Progress progress;
  HM_TRY(database_.Run("SELECT last_event, polled_at FROM progress", {}, [&](const Row& row) {
    progress = {true, row.Integer(0) < 0 ? std::nullopt : std::optional(row.Integer(0)), row.Integer(1)};
  }));
  return progress;
}

Status WatchState::WriteProgress(const Progress& progress) {
  return database_.Run("REPLACE INTO progress VALUES (1, ?, ?)",
                       {progress.last_event.value_or(-1), progress.polled_at});
}

Result<std::map<std::string, std::int64_t>> WatchState::Fingerprints() const {
  std::map<std::string, std::int64_t> found;
  HM_TRY(database_.Run("SELECT name, fingerprint FROM tables", {},
                       [&](const Row& row) { found.emplace(row.Text(0), row.Integer(1)); }));
  return found;
}

Result<std::vector<WatchState::Fault>> WatchState::FaultsOf(const std::string& table) const {
  std::vector<Fault> faults;
  HM_TRY(database_.Run("SELECT id, rule, severity, columns, is_told FROM faults WHERE name = ?", {table},
                       [&](const Row& row) {
                         faults.push_back({std::string(row.Text(0)), std::string(row.Text(1)),
                                           SeverityNamed(row.Text(2)).value_or(Severity::kNote),
                                           Json::Parse(row.Text(3)).value_or(Json()).AsStrings(), row.Integer(4) != 0});
                       }));
  return faults;
}

Status WatchState::WriteTable(const std::string& table, std::int64_t fingerprint, const std::vector<Fault>& faults) {
  HM_TRY(ForgetTable(table));
  for (const Fault& each : faults)
    HM_TRY(database_.Run(
        "INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?)",
        {table, each.id, each.rule, NameOf(each.severity), Json(each.columns).Dump(), each.is_told ? 1 : 0}));
  return database_.Run("INSERT INTO tables VALUES (?, ?)", {table, fingerprint});
}

Status WatchState::ForgetTable(const std::string& table) {
  for (const char* kind : {"tables", "faults", "waiting"})
    HM_TRY(database_.Run(fmt::format("DELETE FROM {} WHERE name = ?", kind), {table}));
  return {};
}

Result<std::map<std::string, WatchState::Waiting>> WatchState::DueBy(std::int64_t time) const {
  std::map<std::string, Waiting> due;
  HM_TRY(database_.Run("SELECT name, what, who, at, event, due_at, tries FROM waiting WHERE due_at <= ?", {time},
                       [&](const Row& row) {
                         due[std::string(row.Text(0))] = {
                             {std::string(row.Text(1)), std::string(row.Text(2)), row.Integer(3), row.Integer(4)},
                             row.Integer(5),
                             row.Integer(6)};
                       }));
  return due;
}

Status WatchState::Postpone(const std::string& table, const Waiting& waiting) {
  const TableChange& change = waiting.change;
  return database_.Run(
      "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET due_at = min(due_at, "
      "excluded.due_at)",
      {table, waiting.due_at, waiting.tries, change.what, change.who, change.at, change.event_id});
}

Status WatchState::AddAlert(const std::string& alert, bool is_for_webhook) {
  return database_.Run("INSERT INTO alerts (alert, to_print, to_send) VALUES (?, 1, ?)",
                       {alert, is_for_webhook ? 1 : 0});
}

Result<std::vector<WatchState::Letter>> WatchState::Unprinted() const {
  std::vector<Letter> letters;
  HM_TRY(database_.Run("SELECT id, alert FROM alerts WHERE to_print ORDER BY id", {},
                       [&](const Row& row) { letters.push_back({row.Integer(0), std::string(row.Text(1))}); }));
  return letters;
}

Status WatchState::MarkPrinted(std::int64_t up_to_id) {
  HM_TRY(database_.Run("UPDATE alerts SET to_print = 0 WHERE id <= ?", {up_to_id}));
  return database_.Execute(kRemoveDoneAlerts);
}

Result<std::optional<WatchState::Letter>> WatchState::NextToSend(std::int64_t time) const {
  std::optional<Letter> letter;
  HM_TRY(database_.Run(
      "SELECT id, alert, tries FROM alerts WHERE to_send AND retry_at <= ? ORDER BY retry_at, id LIMIT 1", {time},
      [&](const Row& row) { letter = {row.Integer(0), std::string(row.Text(1)), row.Integer(2)}; }));
  return letter;
}

Status WatchState::MarkSent(std::int64_t id) {
  HM_TRY(database_.Run("UPDATE alerts SET to_send = 0 WHERE id = ?", {id}));
  return database_.Execute(kRemoveDoneAlerts);
}

Status WatchState::RetryAt(std::int64_t id, std::int64_t time) {
  return database_.Run("UPDATE alerts SET tries = tries + 1, retry_at = ? WHERE id = ?", {time, id});
}

Status WatchState::RetryAllNow() { return database_.Execute("UPDATE alerts SET retry_at = 0 WHERE retry_at > 0"); }

Status WatchState::AddCounts(WatchStatus& status) const {
  const auto count = [](const Row& row, int column) { return static_cast<std::uint64_t>(row.Integer(column)); };
  status.faults.clear();
  HM_TRY(database_.Run(
      "SELECT rule, severity, count(*) FROM faults WHERE is_told GROUP BY 1, 2", {},
      [&](const Row& row) { status.faults[{std::string(row.Text(0)), std::string(row.Text(1))}] = count(row, 2); }));
  return database_.Run("SELECT (SELECT count(*) FROM alerts WHERE to_send), (SELECT count(*) FROM waiting)", {},
                       [&](const Row& row) {
                         status.unsent = count(row, 0);
                         status.tables_waiting = count(row, 1);
                       });
}

}  // namespace hivemend
