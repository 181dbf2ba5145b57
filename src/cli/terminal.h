#pragma once

#include <string_view>

#include "operations/observer.h"

namespace hivemend {

/// Writes to standard error. If nobody is there any more, the work goes on.
void Notify(std::string_view text);
/// The same for one line after the program's name, with any control characters spelt out.
void Complain(std::string_view message);
/// Whether a descriptor is a terminal that can take control sequences.
bool IsTerminal(int descriptor);

/// The person or the scheduler at the other end of standard input and standard error.
class Terminal : public Observer {
 public:
  void ReadingMetastore(std::string_view name) override;
  /// A bar on one line, if standard error is a terminal.
  Watch WatchScan(const ScanProgress& progress, std::size_t tables) override;
  /// A log gets a passing line every ten seconds at most.
  void Tell(std::string_view line, bool is_passing) override;
  void ShowPlan(const Plan& plan) override;
  void ShowPurges(const std::vector<Purge>& purges) override;
  bool CanConfirm() const override;
  bool Confirm(std::string_view question) override;
  /// The first Ctrl-C, SIGTERM or SIGHUP then ends the run after its batch, and a second ends it at once.
  void BeginWriting() override;
  bool IsInterrupted() const override;

 private:
  std::int64_t last_told_ = 0;
};

}  // namespace hivemend
