#pragma once

#include "operations/connection.h"
#include "operations/observer.h"
#include "repair/run/attempt.h"
#include "repair/run/file_access.h"
#include "repair/run_results.h"
#include "site/site.h"

namespace hivemend {

/// What `apply`, `undo` and `purge` may all be told.
struct WriteRequest {
  bool is_confirmed = false;  ///< Otherwise the observer is asked.
  bool dry_run = false;
  bool is_offline = false;  ///< Nothing else reads or writes the tables meanwhile.
  std::string sandbox;      ///< With a snapshot, the only place in which files may change.
  RunOptions options;
  /// Gives a service that rewrites files elsewhere, for a plan and FileAccess's sandbox. Null to do it here.
  std::function<CopyService(const Plan&, const std::optional<std::string>&)> copy_service;
};

/// What `apply`, `undo` and `purge` start from.
class WritingSession {
 public:
  /// It opens neither the metastore nor anything to write in.
  static Result<WritingSession> Open(const Connection& connection, const WriteRequest& request, Observer& observer);

  const MetastoreName& metastore() const { return metastore_; }
  const Journal& journal() const { return journal_; }
  Journal& journal() { return journal_; }
  const Resolver& resolver() const { return resolver_; }

  /// Opens the journal for writing. False if another run on this host is working on the plan.
  Result<bool> Claim(const Plan& plan);

  Result<FileAccess> FilesFor(const Plan& plan, bool writes);
  /// To end another refusal with, so that the user need not try twice. Empty if no --sandbox is lacking.
  std::string AlsoAskForSandbox(const Plan& plan) const;

  Status DropBackupOf(const PlannedTable& table) const;

  /// As they are now.
  Result<References> ReadReferences(const Plan& plan);
  Result<std::unique_ptr<StateReader>> OpenReader() const { return OpenStateReader(source_, site_.access); }
  /// The locations of other tables that exist, if the plan moves any directory.
  Result<Strings> LocationsInUse(const Plan& plan);
  /// Why this is neither that metastore nor a snapshot; empty if it is one of them. The tables then show whose.
  std::string Mismatch(const MetastoreName& meant) const;
  /// The last run here that did this, if any: the apply of a plan, or with `undoes` the undo of a run.
  Result<std::optional<RunRecord>> Earlier(const Plan& plan, const std::string& undoes) const;
  /// It has no id until it is run.
  RunRecord NewRun(const Plan& plan, const std::string& undoes) const;

  Result<RunReport> DryRun(const Plan& plan, RunRecord run, const Strings& tables, const WorkFinder& find_work);
  /// Works on those of the tables that the run has not finished. Finish must follow.
  Result<RunReport> Run(const Plan& plan, const std::string& plan_text, RunRecord run, const Strings& tables,
                        const WorkFinder& find_work, bool marks_undone = false);
  /// Within the attempt, undoes the move of each orphan that something has come to point to, and every move if one of
  /// the locations that were in use has vanished.
  Status PutBackClaimed(const Plan& plan, const Strings& were_in_use, RunReport& report);

  /// Ends the attempt in the journal, if there was one, and tells whether it succeeded.
  RunReport Finish(RunReport report);
  /// Says why nothing was done.
  RunReport Refuse(const RunRecord& run, std::string reason);

 private:
  WritingSession(Connection connection, WriteRequest request, Observer& observer, Site site, MetastoreSource source,
                 Resolver resolver, Journal journal)
      : connection_(std::move(connection)),
        request_(std::move(request)),
        observer_(&observer),
        site_(std::move(site)),
        source_(std::move(source)),
        metastore_(NameOf(source_)),
        resolver_(std::move(resolver)),

        journal_(std::move(journal)) {}

  /// Without a writer it is a dry run.
  Status Work(const Plan& plan, StateReader& reader, CatalogWriter* writer, const Strings& tables,
              const WorkFinder& find_work, RunReport& report);

  Connection connection_;
  WriteRequest request_;
  Observer* observer_;
  Site site_;
  MetastoreSource source_;
  MetastoreName metastore_;
  Resolver resolver_;
  Journal journal_;
  FileLock attempt_lock_;
  bool marks_undone_ = false;
  References::FileMemo file_memo_;
};

}  // namespace hivemend
