#pragma once

#include "cli/arguments.h"
#include "cli/site.h"
#include "repair/run/sitting.h"
#include "report/run_report.h"

namespace hivemend {

/// What `apply`, `undo` and `purge` start from.
class WritingSession {
 public:
  /// It opens neither the metastore nor anything to write in.
  static Result<WritingSession> Open(const Arguments& arguments);

  const MetastoreName& metastore() const { return metastore_; }
  const Journal& journal() const { return journal_; }
  Journal& journal() { return journal_; }
  const Resolver& resolver() const { return resolver_; }

  /// Opens the journal for writing. False if another run on this host is working on the plan.
  Result<bool> Claim(const Plan& plan);

  Result<FileAccess> FilesFor(const Plan& plan, bool writes);

  Status DropBackupOf(const PlannedTable& table) const;

  /// As they are now.
  Result<References> ReadReferences(const Plan& plan);
  /// The locations of other tables that exist, if the plan moves any directory.
  Result<Strings> LocationsInUse(const Plan& plan);
  /// Why this is neither that metastore nor a snapshot; empty if it is one of them. The tables then show whose.
  std::string Mismatch(const MetastoreName& meant) const;
  /// The last run here that did this, if any: the apply of a plan, or with `undoes` the undo of a run.
  Result<std::optional<RunRecord>> Earlier(const Plan& plan, const std::string& undoes) const;
  /// It has no id until it is run.
  RunRecord NewRun(const Plan& plan, const std::string& undoes) const;

  Result<RunReport> Rehearse(const Plan& plan, RunRecord run, const Strings& tables, const WorkFinder& find_work);
  /// Works on those of the tables that the run has not finished. Finish must follow.
  Result<RunReport> Run(const Plan& plan, const std::string& plan_text, RunRecord run, const Strings& tables,
                        const WorkFinder& find_work, bool marks_undone = false);
  /// Within the sitting, undoes the move of each orphan that something has come to point to, and every move if one of
  /// the locations that were in use has vanished.
  Status PutBackClaimed(const Plan& plan, const Strings& were_in_use, RunReport& report);

  /// Ends the sitting in the journal, if there was one, and prints the report.
  Result<ExitCode> Finish(RunReport report);
  /// Says why nothing was done.
  Result<ExitCode> Refuse(const RunRecord& run, std::string reason);

 private:
  WritingSession(const Arguments& arguments, Site site, MetastoreSource source, Resolver resolver, RunOptions options,
                 Journal journal)
      : arguments_(&arguments),
        site_(std::move(site)),
        source_(std::move(source)),
        metastore_(NameOf(source_)),
        resolver_(std::move(resolver)),
        options_(std::move(options)),
        journal_(std::move(journal)) {}

  /// Without a writer it is a rehearsal.
  Status Work(const Plan& plan, StateReader& reader, CatalogWriter* writer, const Strings& tables,
              const WorkFinder& find_work, RunReport& report);

  const Arguments* arguments_;
  Site site_;
  MetastoreSource source_;
  MetastoreName metastore_;
  Resolver resolver_;
  RunOptions options_;
  Journal journal_;
  FileLock sitting_;
  bool marks_undone_ = false;
  References::FileMemo file_memo_;
};

}  // namespace hivemend
