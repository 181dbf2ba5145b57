#pragma once

#include <mutex>
#include <set>

#include "repair/merge_groups.h"
#include "repair/plan.h"
#include "repair/run/file_access.h"
#include "storage/new_file.h"

namespace hivemend {

/// One file that is to be written anew, perhaps with others in it.
struct CopyJob {
  std::string location;
  std::string partition;
  std::shared_ptr<const StorageDescriptor> storage;
  std::string mark;            ///< SourceMark, when it was listed.
  bool is_as_planned = false;  ///< Its directory has just the files that the plan saw.
  std::string target;
  Parameters merged;        ///< The SourceMark of each of those others, by its name in the same directory.
  bool is_encoded = false;  ///< See Kinship.
  State ready;              ///< Of a verified copy that only has to be moved.
};

/// Has Copier::CopyAsWorker called for each job somewhere else, perhaps more than once.
using CopyService = std::function<Result<std::vector<Result<State>>>(const PlannedTable&, const std::vector<CopyJob>&)>;

/// Reads a finished file back from a remote store, and compares it with what was sent.
Status CheckArrived(const NewFile& sent, const Address& target);

/// "SIZE/VERSION".
std::string FileMark(const InventoryItem& file);
/// The same with all else that the store knows a file by. It does not outlast a move.
std::string SourceMark(const InventoryItem& file);

/// The field `merged` of a job's copy, and back.
std::string MergedField(const Parameters& merged);
Parameters MergedIn(const State& copy);

/// Makes the verified copies of one table's files. Safe to share between threads.
class Copier {
 public:
  Copier(const FileAccess& access, const PlannedTable& table);

  /// The jobs that these files of one partition come to. Each is like `model`, but for its files and target.
  Result<std::vector<CopyJob>> JobsFor(const CopyJob& model, const Inventory& files, const Resolver& resolver,
                                       int threads) const;

  /// Gives the copy's state. A failure leaves no copy behind, unless the store cannot be reached.
  Result<State> Copy(const CopyJob& job);

  // A worker that is thought lost may still be writing. So workers write under names of their own, and only the run
  // moves a copy to where the switch takes it from.

  Status PrepareAttempts();
  Result<State> CopyAsWorker(const CopyJob& job);
  /// Holds what a worker reported against the store, and gives what Copy gives.
  Result<State> Adopt(const CopyJob& job, const State& attempt);
  void RemoveAttempts() const;

  /// Makes the directories above a file's new place, as closed or open as those above the file.
  Status MakeWay(const std::string& location, const std::string& mirrored);

 private:
  Result<RewriteRecipe> RecipeFor(const CopyJob& job, const FileFormat& format, const FileSchema& schema) const;
  std::string AttemptsPlace() const { return rewrite_.place + "/attempts"; }
  FileFormat FormatOf(const CopyJob& job) const;
  Result<RewrittenFile> Merge(const CopyJob& job, const Address& home, const FileTraits& traits, NewFile& output);
  Result<RewrittenFile> Fill(const CopyJob& job, const Address& home, NewFile& output);
  Result<State> MoveToTarget(const CopyJob& job, State copy);
  Result<State> Write(const CopyJob& job, const Address& home, const Address& target, StoreWriter& writer);
  Result<State> CopyTo(const CopyJob& job, const std::string& location);
  Status CheckAttempt(const CopyJob& job, const Address& attempt, const State& reported);

  const FileAccess& access_;
  const Rewrite& rewrite_;
  Table table_;
  SchemaCache schemas_;
  Workers helpers_;  ///< They share the encoding of a large merged file.
  std::mutex mutex_;
  std::set<std::string> directories_;  ///< That have been made.
};

}  // namespace hivemend
