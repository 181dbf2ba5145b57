#pragma once

#include <functional>
#include <map>

#include "catalog/catalog_writer.h"
#include "repair/run/copier.h"
#include "repair/run/journal.h"
#include "repair/run/step_runner.h"
#include "scan/references.h"
#include "storage/resolver.h"

namespace hivemend {

struct RunOptions {
  static constexpr int kDefaultSettleSeconds = 600;  ///< How long a metastore lets a call run, by default.

  int jobs = 1;                ///< Files that are rewritten at once.
  std::size_t batch_size = 0;  ///< 0 to follow the time that batches take.
  std::int64_t stop_at = 0;
  std::optional<std::int64_t> settle_seconds;
  std::int64_t quiet_seconds = 0;
  bool copies_only = false;  ///< A rewrite stops before its cut-over.
  std::string before_hook;
  std::string after_hook;
  RequestPolicy policy;
  std::function<bool()> is_interrupted;
  /// Given a line of news; with `passing`, one that the next may replace.
  std::function<void(const std::string& line, bool passing)> tell;
};

/// Does long work, which must use neither the journal nor the catalog, while the table's lease is renewed.
using LeaseKeeper = std::function<Status(const std::function<Status()>&)>;

/// What one attempt of a run works with.
struct RunContext {
  const Plan& plan;
  const RunRecord& run;
  Journal& journal;
  StateReader& catalog;
  CatalogWriter* writer;  ///< Null in a dry run.
  const FileAccess& files;
  CopyService copy_service;  ///< Null to rewrite files in this process.
  const Resolver& resolver;
  /// What the metastores point to: as read just now if asked so, and otherwise earlier in this attempt.
  std::function<Result<const References*>(bool afresh)> references;
  LeaseKeeper& keep_lease_during;  ///< Set by whoever holds a lease.
  RunOptions options;
  bool marks_undone = false;  ///< It is an undo, and no rehearsal of one on another copy.
  std::map<const StepType*, std::unique_ptr<StepRunner>> runners;
  const StepIndex steps{plan};

  /// Made when first wanted.
  Result<StepRunner*> RunnerFor(const StepType& type);

  /// Why no further batch may start; empty if one may.
  std::string ReasonToStop() const;
};

}  // namespace hivemend
