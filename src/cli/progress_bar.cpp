#include "cli/progress_bar.h"

#include <unistd.h>

#include <condition_variable>

#include "base/wording.h"
#include "cli/output.h"

namespace hivemend {

ProgressBar::ProgressBar(const ScanProgress& progress, std::size_t tables) {
  if (!IsTerminal(STDERR_FILENO)) return;
  painter_ = std::jthread([&progress, tables](const std::stop_token& stop) {
    static constexpr std::size_t kWidth = 24;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    do {
      const auto bar = [](std::uint64_t done, std::uint64_t all) {
        return fmt::format("\r[{:<{}}] ",
                           std::string(kWidth * std::min(done, all) / std::max<std::uint64_t>(all, 1), '#'), kWidth);
      };
      const std::uint64_t read = progress.files_read_whole;
      const std::uint64_t to_read = progress.files_to_read_whole;
      const std::uint64_t done = progress.tables;
      Notify(read < to_read ? fmt::format("{}reading every row: {} of {}\x1b[K", bar(read, to_read), Grouped(read),
                                          Count(to_read, "file"))
                            : fmt::format("{}{} of {}, {}\x1b[K", bar(done, tables), Grouped(done),
                                          Count(tables, "table"), Count(progress.files, "file")));
    } while (!timer.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return stop.stop_requested(); }));
    Notify("\r\x1b[K");
  });
}

}  // namespace hivemend
