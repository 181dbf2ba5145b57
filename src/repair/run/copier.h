#pragma once

#include <mutex>
#include <set>

#include "formats/schema_cache.h"
#include "repair/plan.h"
#include "repair/run/file_access.h"

namespace hivemend {

/// One file that is to be written anew.
struct CopyJob {
  std::string location;
  std::string partition;
  std::shared_ptr<const StorageDescriptor> storage;
  std::string mark;            ///< SourceMark, when it was listed.
  bool is_as_planned = false;  ///< Its directory has just the files that the plan saw.
};

/// Has Copier::CopyAsWorker called for each job somewhere else, perhaps more than once.
using CopyService = std::function<Result<std::vector<Result<State>>>(const PlannedTable&, const std::vector<CopyJob>&)>;

/// "SIZE/VERSION".
std::string FileMark(const InventoryItem& file);
/// The same with all else that the store knows a file by. It does not outlast a move.
std::string SourceMark(const InventoryItem& file);

/// Makes the verified copies of one table's files. Safe to share between threads.
class Copier {
 public:
  Copier(const FileAccess& access, const PlannedTable& table);

  /// Gives the copy's state. A failure leaves no copy behind, unless the store cannot be reached.
  Result<State> Copy(const CopyJob& job);

  // A worker that is thought lost may still be writing. So workers write under names of their own, and only the run
  // moves a copy to where the switch takes it from.

  Status PrepareAttempts();
  Result<State> CopyAsWorker(const CopyJob& job);
  /// Holds what a worker reported against the store, and gives what Copy gives.
  Result<State> Adopt(const CopyJob& job, State attempt);
  void RemoveAttempts() const;

  /// Makes the directories above a file's place in the quarantine, as closed or open as those above the file.
  Status MakeWay(const std::string& location, const std::string& mirrored);

 private:
  Result<RewriteRecipe> RecipeFor(const CopyJob& job, const FileFormat& format, const FileSchema& schema) const;
  std::string AttemptsPlace() const { return rewrite_.place + "/attempts"; }
  FileFormat FormatOf(const CopyJob& job) const;
  Result<State> Write(const CopyJob& job, const Address& home, const Address& target, StoreWriter& writer);
  Result<State> CopyTo(const CopyJob& job, const std::string& location);
  Status CheckAttempt(const CopyJob& job, const Address& attempt, const State& reported);

  const FileAccess& access_;
  const Rewrite& rewrite_;
  Table table_;
  SchemaCache schemas_;
  std::mutex mutex_;
  std::set<std::string> directories_;  ///< That have been made.
};

}  // namespace hivemend
