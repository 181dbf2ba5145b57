#pragma once

#include "repair/run/metastore_runner.h"
#include "repair/run/run_context.h"

namespace hivemend {

/// Keeps other runs off a table. On this host that is a lock on a file. A live metastore also gets a lease in the
/// table's parameters, the one place that every host and every back end can see. docs/safety.md has the protocol.
class TableLock {
 public:
  TableLock(RunContext& context, std::string table)
      : context_(context), runner_(context), step_{.type = &step_type::kAlterTable, .table = std::move(table)} {}

  /// Before anything else is done with the table.
  Status TakeLocally();
  Status TakeLease();
  /// Before each batch, given the table as it is now. Fails if the lease has gone to another run.
  Status Keep(const State& table);
  /// A LeaseKeeper. A renewal that fails shows at the next Keep.
  Status KeepDuring(const std::function<Status()>& work);
  Status Release();

 private:
  Status WriteLease(bool holds);
  Status CheckFree(std::string_view lease) const;

  RunContext& context_;
  MetastoreRunner runner_;
  PlanStep step_;
  FileLock local_;
  std::string lease_;  ///< Empty while none may have been written.
  std::int64_t renew_at_ = 0;
};

}  // namespace hivemend
