#include "cli/terminal.h"

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <thread>

#include "base/unicode.h"
#include "base/wording.h"
#include "host/environment.h"
#include "report/plan_text.h"
#include "report/purge_report.h"
#include "types/datetime.h"

namespace hivemend {

namespace {

std::atomic<bool> interrupted = false;

void PaintProgress(const std::stop_token& stop, const ScanProgress& progress, std::size_t tables) {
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
}

}  // namespace

void Notify(std::string_view text) { std::fwrite(text.begin(), 1, text.size(), stderr); }

void Complain(std::string_view message) { Notify("hivemend: " + Printable(message) + "\n"); }

bool IsTerminal(int descriptor) { return isatty(descriptor) == 1 && Environment("TERM") != "dumb"; }

void Terminal::ReadingMetastore(std::string_view name) {
  if (IsTerminal(STDERR_FILENO)) Notify(fmt::format("Reading {}\n", Printable(name)));
}

Observer::Watch Terminal::WatchScan(const ScanProgress& progress, std::size_t tables) {
  if (!IsTerminal(STDERR_FILENO)) return nullptr;
  return std::make_shared<std::jthread>(PaintProgress, std::cref(progress), tables);
}

void Terminal::Tell(std::string_view line, bool is_passing) {
  if (IsTerminal(STDERR_FILENO)) {
    Notify("\r\x1b[K" + Printable(line) + (is_passing ? "" : "\n"));
  } else if (!is_passing || Now() >= last_told_ + 10) {
    Notify(Printable(line) + "\n");
    last_told_ = Now();
  }
}

void Terminal::ShowPlan(const Plan& plan) {
  Page page(false);
  WritePlan(page, plan);
  Notify(page.text());
}

void Terminal::ShowPurges(const std::vector<Purge>& purges) {
  Page page(false);
  WritePurgeReport(page, {true, purges});
  Notify(page.text());
}

bool Terminal::CanConfirm() const { return isatty(STDIN_FILENO) == 1; }

bool Terminal::Confirm(std::string_view question) {
  Notify(Printable(question) + " Type yes to go on: ");
  std::string answer;
  return std::getline(std::cin, answer) && Trim(answer) == "yes";
}

void Terminal::BeginWriting() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // As under nohup.
  }
}

bool Terminal::IsInterrupted() const { return interrupted; }

}  // namespace hivemend
