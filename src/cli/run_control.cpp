#include "cli/run_control.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <iostream>

#include "base/unicode.h"
#include "cli/output.h"
#include "model/datetime.h"

namespace hivemend {
namespace {

std::atomic<bool> interrupted = false;

Result<std::int64_t> ParseStopTime(const std::string& text) {
  if (const std::optional<std::int64_t> span = ParseSpan(text)) return Now() + *span;
  const bool in_utc = text.ends_with('Z');
  const std::string spelt = ReplaceAll(in_utc ? text.substr(0, text.size() - 1) : text, "T", " ");
  for (const std::string_view format : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%H:%M:%S", "%H:%M"}) {
    const std::time_t now = Now();
    std::tm parts{};
    in_utc ? gmtime_r(&now, &parts) : localtime_r(&now, &parts);
    parts.tm_sec = 0;
    const char* end = strptime(spelt.c_str(), std::string(format).c_str(), &parts);
    if (end == nullptr || *end != '\0') continue;
    const auto seconds = [&](std::tm time) {
      time.tm_isdst = -1;
      return in_utc ? timegm(&time) : std::mktime(&time);
    };
    if (!format.contains('Y') && seconds(parts) <= now) ++parts.tm_mday;
    return std::max<std::int64_t>(seconds(parts), 1);
  }
  return Invalid("--stop-at {}: expected a time such as 06:00 or '2027-01-31 06:00', or a span such as 90m", text);
}

/// A log gets a passing line every ten seconds at most.
void Tell(const std::string& line, bool passing) {
  static std::int64_t last_told = Now();
  if (IsTerminal(STDERR_FILENO)) {
    Notify("\r\x1b[K" + Printable(line) + (passing ? "" : "\n"));
  } else if (!passing || Now() >= last_told + 10) {
    Notify(Printable(line) + "\n");
    last_told = Now();
  }
}

}  // namespace

std::optional<std::int64_t> ParseSpan(std::string_view text) {
  if (text == "0") return 0;
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("smhdw").find(text.back());
  const std::string_view digits = text.substr(0, text.size() - 1);
  if (unit == std::string_view::npos || digits.empty() || !AllDigits(digits) || digits.size() > 8) return std::nullopt;
  return ParseInteger(digits).value_or(0) * std::array{1, 60, 3600, 86'400, 604'800}.at(unit);
}

void CatchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // As under nohup.
  }
}

Result<RunOptions> RunOptionsOf(const Arguments& arguments) {
  RunOptions options{.batch_size = arguments.batch_size,
                     .settle_seconds = arguments.settle_seconds,
                     .quiet_seconds = arguments.quiet_for.value_or(0),
                     .copies_only = arguments.copy_only,
                     .before_hook = arguments.before_hook,
                     .after_hook = arguments.after_hook,
                     .policy = arguments.policy,
                     .is_interrupted = [] { return interrupted.load(); },
                     .tell = Tell};
  if (!arguments.stop_at.empty()) {
    HM_ASSIGN(options.stop_at, ParseStopTime(arguments.stop_at));
  }
  return options;
}

Status CheckCanConfirm(const Arguments& arguments) {
  if (arguments.yes || arguments.dry_run || isatty(STDIN_FILENO) == 1) return {};
  return Invalid("there is no terminal to ask at; give --yes to write, or --dry-run to see what would be written");
}

bool Confirmed(const Arguments& arguments, const std::string& what, const std::string& question) {
  if (arguments.yes) return true;
  Notify(what + Printable(question) + " Type yes to go on: ");
  std::string answer;
  return std::getline(std::cin, answer) && Trim(answer) == "yes";
}

}  // namespace hivemend
