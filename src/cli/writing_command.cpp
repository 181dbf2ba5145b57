#include "cli/writing_command.h"

#include <ctime>

#include "report/run_report.h"
#include "types/datetime.h"

namespace hivemend {

namespace {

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
  return Invalid("expected a time such as 06:00 or '2027-01-31 06:00', or a span such as 90m");
}

}  // namespace

WritingCommand::WritingCommand(std::string its_name, std::string its_help)
    : Command(std::move(its_name), std::move(its_help), {Uses::kMetastore, Uses::kFiles, Uses::kReport}) {
  options.Add({"-y,--yes", "", "Do not ask first"}, write.is_confirmed);
  options.Add({"--dry-run", "", "Make every check, and write nothing"}, write.dry_run);
  options.Add({"--sandbox", "DIR", "With a snapshot, the only directory in which files may change"}, write.sandbox);
}

void WritingCommand::AddRunOptions() {
  using enum Trait;
  RunOptions& run = write.options;
  options.Add({"--offline", "", "You confirm that nothing reads or writes the tables during the run"},
              write.is_offline);
  options.Add(
      {"--batch-size", "N", "Partitions or files in each write; by default as many as take two seconds", {kInFile}},
      Target::WholeIn(run.batch_size, 1, 10'000));
  options.Add({"--stop-at", "WHEN", "Start no batch after this time, such as 06:00, or this span, such as 90m"},
              {Target::Takes::kOne, [&run](const Strings& texts) {
                 return ParseStopTime(texts[0]).transform([&](std::int64_t time) { run.stop_at = time; });
               }});
  options.Add({"--before",
               "COMMAND",
               "A shell command to run before each table, which is $HIVEMEND_TABLE",
               {kInFile, kRunsCommand}},
              run.before_hook);
  options.Add({"--after",
               "COMMAND",
               "A shell command to run after each table, even if the table failed",
               {kInFile, kRunsCommand}},
              run.after_hook);
  options.Add({"--settle",
               "N",
               "Seconds for which a write that got no answer may still take effect; 600 by default",
               {kInFile}},
              Target::Whole([&run](std::int64_t seconds) { run.settle_seconds = seconds; }, 0, INT32_MAX));
}

Result<ExitCode> WritingCommand::ConcludeRun(const RunReport& report) const {
  HM_TRY(output.Emit([&] { return ToJson(report); }, [&](Page& page) { WriteRunReport(page, report); }));
  return report.succeeded ? ExitCode::kClean : ExitCode::kFindings;
}

}  // namespace hivemend
