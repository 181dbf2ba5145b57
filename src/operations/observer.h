#pragma once

#include <memory>
#include <string_view>

#include "repair/run.h"
#include "scan/table_scan.h"

namespace hivemend {

/// Whoever started an operation. Operations print nothing themselves. This one hears nothing, and agrees to nothing.
class Observer {
 public:
  /// Progress is shown for as long as it lives.
  using Watch = std::shared_ptr<void>;

  virtual ~Observer() = default;

  virtual void ReadingMetastore(std::string_view /*name*/) {}
  virtual Watch WatchScan(const ScanProgress& /*progress*/, std::size_t /*tables*/) { return nullptr; }
  /// A line of news from a run. The next may replace a passing one.
  virtual void Tell(std::string_view /*line*/, bool /*is_passing*/) {}

  // What is about to be confirmed or done.
  virtual void ShowPlan(const Plan& /*plan*/) {}
  virtual void ShowPurges(const std::vector<Purge>& /*purges*/) {}

  virtual bool CanConfirm() const { return false; }
  virtual bool Confirm(std::string_view /*question*/) { return false; }

  /// From here on a run asks before each batch whether to stop, so it should no longer be killed.
  virtual void BeginWriting() {}
  virtual bool IsInterrupted() const { return false; }
};

}  // namespace hivemend
