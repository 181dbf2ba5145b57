#include "operations/watch/watch.h"

#include "cli/command.h"
#include "host/environment.h"
#include "host/local_file.h"
#include "report/alert_report.h"
#include "report/report_pipelines.h"

namespace hivemend {
namespace {

class WatchCommand : public Command {
 public:
  WatchCommand()
      : Command("watch", "Follow the metastore's changes, and report each new fault once",
                {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport, Uses::kScan, Uses::kSql}) {
    using enum Trait;
    OptionSpec& format = options.At("format").spec;
    format.choices = {"json", "prometheus"};
    format.help = "Of the file that -o names: alerts as JSON lines, or metrics. Alerts then go to standard output";
    options.At("format").Drop(kInFile);
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
    AddRuleOptions({});
    options.Add({"--once", "", "Report what has changed since the last run, and exit"}, request_.once);
    options.Add(
        {"--fail-on", "", "Report from this severity up; warning by default", {kInFile}, {"error", "warning", "note"}},
        Target::Choice([this](const std::string& severity) {
          request_.least = SeverityNamed(severity).value_or(request_.least);
        }));
    options.Add(
        {"--poll-every", "SPAN", "Compare all tables this often; by default as the metastore's size allows", {kInFile}},
        Target::SpanIn(request_.poll_seconds));
    options.Add({"--webhook", "URL", "POST each alert here; or set HIVEMEND_WEBHOOK", {kInFile, kRunsCommand}},
                request_.webhook);
    options.Add({"--webhook-template",
                 "FILE",
                 "The JSON to send, in which {{text}} stands for that member of the alert",
                 {kInFile, kPath}},
                template_file_);
  }

  Result<ExitCode> Run() override {
    request_.scan = scan;
    request_.rules = rules;
    if (request_.webhook.empty()) request_.webhook = Environment("HIVEMEND_WEBHOOK");
    if (!template_file_.empty()) {
      Result<std::string> text = ReadTextFile(template_file_);
      if (!text) return Within("--webhook-template", text.error());
      request_.webhook_template = *std::move(text);
    }
    const bool wants_metrics = output.Wants("prometheus") || (output.format.empty() && output.path.ends_with(".prom"));
    const std::string lines = wants_metrics ? "" : output.path;
    if (!lines.empty()) HM_TRY(AppendOutput(lines, "", output.readers));
    request_.render = [text = ConnectionFromAnywhere()](const Alert& alert) { return ToJson(alert, text); };
    // Standard output cannot hold both.
    const bool prints_alerts = !wants_metrics || !output.path.empty();
    request_.print = [&](std::string_view line) {
      if (prints_alerts) return AppendOutput(lines, std::string(line) + "\n", output.readers);
      terminal.Tell(line, false);
      return Status();
    };
    request_.show_status = [&](const WatchStatus& status) {
      return wants_metrics ? WriteOutput(output.path, ToPrometheus(status)) : Status();
    };
    HM_ASSIGN(const WatchStatus status, RunWatch(connection, request_, terminal));
    if (!request_.once) return ExitCode::kClean;
    if (status.alerts > 0) return ExitCode::kFindings;
    return status.unsent > 0 || status.tables_waiting > 0 ? ExitCode::kIncomplete : ExitCode::kClean;
  }

 private:
  WatchRequest request_;
  std::string template_file_;
};

}  // namespace

std::unique_ptr<Command> MakeWatchCommand() { return std::make_unique<WatchCommand>(); }

}  // namespace hivemend
