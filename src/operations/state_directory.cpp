#include "operations/state_directory.h"

#include <algorithm>
#include <filesystem>

#include "base/wording.h"
#include "host/environment.h"
#include "host/local_file.h"
#include "host/output_file.h"
#include "repair/plan_json.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

std::string ApplyNote(const Connection& connection) { return StateDirectory(connection) + "/journal.attempt"; }

}  // namespace

std::string StateDirectory(const Connection& connection) {
  if (!connection.state_directory.empty()) return connection.state_directory;
  const std::string base = Environment("XDG_STATE_HOME");
  if (base.starts_with('/')) return base + "/hivemend";
  return HomeDirectory().empty() ? "" : HomeDirectory() + "/.local/state/hivemend";
}

Result<Journal> OpenJournal(const Connection& connection, Journal::Use use) {
  const std::string directory = StateDirectory(connection);
  if (directory.empty()) return Invalid("this user has no home directory for the journal; give --state-dir");
  if (use == Journal::Use::kWrite) std::ignore = PrepareStateDirectory(directory);  // Opening says what is wrong.
  return Journal::Open(directory, use);
}

Result<RunRecord> FindRun(const Journal& journal, const std::string& name, const MetastoreName* metastore) {
  HM_ASSIGN(std::vector<RunRecord> runs, journal.Runs());
  if (runs.empty()) return Invalid("the journal {} has no runs; --state-dir says where it is kept", journal.path());
  Strings ids;
  for (const RunRecord& run : runs) ids.push_back(run.id);
  std::erase_if(runs, [&](const RunRecord& run) {
    return name == "last" ? !run.undoes.empty() : name.empty() || !run.id.starts_with(name);
  });
  if (runs.empty()) return Invalid("{}", NoSuch("run", name, ids));
  if (name != "last" && runs.size() > 1) return Invalid("the ids of {} start with {}", Count(runs.size(), "run"), name);
  const auto own = std::ranges::find_if(
      runs, [&](const RunRecord& run) { return metastore != nullptr && run.metastore.IsSameAs(*metastore); });
  return own == runs.end() ? runs[0] : *own;
}

void NoteApply(const Connection& connection, const std::string& plan_hash) {
  // Without a journal there is no earlier run.
  if (std::error_code failed; std::filesystem::exists(StateDirectory(connection) + "/journal.db", failed))
    std::ignore = WriteOutput(ApplyNote(connection), plan_hash + "\n", Readers::kOwner);
}

void ForgetApply(const Connection& connection) {
  std::error_code failed;
  std::filesystem::remove(ApplyNote(connection), failed);
}

Result<RunRecord> FindRunToChange(const Connection& connection, const Journal& journal, const std::string& name,
                                  const MetastoreName& metastore) {
  HM_ASSIGN(RunRecord run, FindRun(journal, name, &metastore));
  const Result<std::string> attempt = name == "last" ? ReadTextFile(ApplyNote(connection)) : Invalid("");
  if (attempt && (Trim(*attempt) != run.plan_hash || run.status == run_status::kDone))
    return Invalid(
        "the last apply began no run, so it changed nothing. The run before it is {} ({}); give that id to undo it",
        run.id, run.purpose);
  HM_TRY(journal.Verify(run.id));
  return run;
}

Status PrepareStateDirectory(const std::string& directory) {
  namespace fs = std::filesystem;
  HM_TRY(MakeDirectories(directory));
  std::error_code failed;
  if ((fs::status(directory, failed).permissions() & fs::perms::sticky_bit) != fs::perms::none) return {};
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, failed)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("journal.") && !name.starts_with("history.") && !name.starts_with("watch-") &&
        name != "cache")
      return {};
  }
  fs::permissions(directory, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, failed);
  return {};
}

Result<SqliteDatabase> OpenStateDatabase(const std::string& directory, const std::string& name,
                                         std::int64_t format_version, const char* schema) {
  namespace fs = std::filesystem;
  std::error_code failed;
  const fs::path path = fs::absolute(fs::path(directory) / name, failed);
  const bool is_new = !fs::exists(path, failed);
  if (directory.empty() || (is_new && schema == nullptr)) return Fail(ErrorKind::kAbsent, "there is none");
  if (const Status made = is_new ? PrepareStateDirectory(directory) : Status(); !made)
    return Fail(ErrorKind::kUnreadable, "{}", made.error().message);
  HM_ASSIGN(SqliteDatabase database, SqliteDatabase::OpenForWriting(path));
  if (is_new) fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, failed);
  HM_TRY(database.Execute("PRAGMA busy_timeout = 60000"));
  std::int64_t version = 0;
  const auto read_version = [&] {
    return database.Run("PRAGMA user_version", {}, [&](const SqliteStatement& row) { version = row.Integer(0); });
  };
  HM_TRY(read_version());
  if (version == 0 && schema == nullptr) return Fail(ErrorKind::kAbsent, "it is empty");
  if (version == 0) {
    HM_TRY(database.InTransaction([&]() -> Status {
      HM_TRY(read_version());  // Another process may have been first.
      return version > 0 ? Status()
                         : database.Execute(fmt::format("{} PRAGMA user_version = {}", schema, format_version));
    }));
  }
  if (version > format_version)
    return Unsupported("it has format version {}, and this hivemend reads up to {}; upgrade it", version,
                       format_version);
  return database;
}

std::string SetStateFileAside(const std::string& directory, const std::string& name) {
  const std::string path = directory + "/" + name;
  const std::string aside = fmt::format("{}.damaged-{}", path, Now());
  std::error_code failed;
  for (const char* ending : {"", "-journal"}) std::filesystem::rename(path + ending, aside + ending, failed);
  return aside;
}

Result<Plan> PlanOf(const Journal& journal, const RunRecord& run) {
  Result<Plan> plan = journal.PlanText(run.plan_hash).and_then(Json::Parse).and_then(PlanFromJson);
  return plan ? plan : Within(fmt::format("the plan of run {} in {}", run.id, journal.path()), plan.error());
}

}  // namespace hivemend
