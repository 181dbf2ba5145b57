#pragma once

#include <mutex>
#include <set>

#include "formats/schema_cache.h"
#include "model/plan.h"
#include "repair/run/file_access.h"

namespace hivemend {

/// One file that is to be written anew.
struct CopyJob {
  std::string location;
  std::string partition;
  std::shared_ptr<const Storage> storage;
  std::string mark;            ///< FileMark, when it was listed.
  bool is_as_planned = false;  ///< Its directory has just the files that the plan saw.
};

/// "SIZE/VERSION".
std::string FileMark(const InventoryItem& file);

/// Makes the verified copies of one table's files. Safe to share between threads.
class Copier {
 public:
  Copier(const FileAccess& access, const PlannedTable& table);

  /// Gives the copy's state. A failure leaves no copy behind, unless the store cannot be reached.
  Result<State> Copy(const CopyJob& job);

  /// Makes the directories above a file's place in the quarantine, as closed or open as those above the file.
  Status MakeWay(const std::string& location, const std::string& mirrored);

 private:
  Result<Rewrite::Recipe> RecipeFor(const CopyJob& job, const FileFormat& format, const FileSchema& schema) const;
  Result<State> Write(const CopyJob& job, const Address& home, const Address& target, StoreWriter& writer);

  const FileAccess& access_;
  const Rewrite& rewrite_;
  Table table_;
  SchemaCache schemas_;
  std::mutex mutex_;
  std::set<std::string> directories_;  ///< That have been made.
};

}  // namespace hivemend
