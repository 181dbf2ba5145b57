#pragma once

#include "host/sqlite.h"
#include "operations/connection.h"
#include "repair/run/journal.h"

namespace hivemend {

/// Where the journal, the history of columns and the cache are. Empty for a user with no home.
std::string StateDirectory(const Connection& connection);

/// In `--state-dir`, or else in the user's own folder for state.
Result<Journal> OpenJournal(const Connection& connection, Journal::Use use);

/// By its id or the start of one. `last` is the apply that was last worked on: on this metastore, if there is one.
Result<RunRecord> FindRun(const Journal& journal, const std::string& name, const MetastoreName* metastore);
Result<Plan> PlanOf(const Journal& journal, const RunRecord& run);

// An apply that ends before it has begun a run leaves a note, so that `apply || undo last` undoes no earlier run.
void NoteApply(const Connection& connection, const std::string& plan_hash);
void ForgetApply(const Connection& connection);

/// FindRun for an undo or a purge: `last` does not reach past such an apply, and the run's record must be intact.
Result<RunRecord> FindRunToChange(const Connection& connection, const Journal& journal, const std::string& name,
                                  const MetastoreName& metastore);

/// Makes the folder, closed to other users. One that exists is closed too, if it holds nothing but hivemend's own.
Status PrepareStateDirectory(const std::string& directory);

/// An SQLite file of the state folder, which several processes may use at once. With a `schema` it is made if need be;
/// without, it fails as kAbsent if there is none. One of a later format fails as kUnsupported.
Result<SqliteDatabase> OpenStateDatabase(const std::string& directory, const std::string& name,
                                         std::int64_t format_version, const char* schema);
/// Renames a damaged one, and gives its new path.
std::string SetStateFileAside(const std::string& directory, const std::string& name);

}  // namespace hivemend
