#include "cli/progress_bar.h"

#include <unistd.h>

#include <condition_variable>

#include "base/wording.h"
#include "cli/output.h"

namespace hivemend {

ProgressBar::ProgressBar(const ScanProgress& progress, std::size_t tables) {
  if (!IsTerminal(STDERR_FILENO)) return;
  painter_ = std::jthread([&progress, tables](const std::stop_token& stop) {
    constexpr std::size_t kWidth = 24;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    do {
      const std::uint64_t done = progress.tables;
      Notify(fmt::format("\r[{:<{}}] {} of {}, {}\x1b[K",
                         std::string(kWidth * done / std::max<std::size_t>(tables, 1), '#'), kWidth, Grouped(done),
                         Count(tables, "table"), Count(progress.files, "file")));
    } while (!timer.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return stop.stop_requested(); }));
    Notify("\r\x1b[K");
  });
}

}  // namespace hivemend
