#include "report/alert_report.h"

#include "base/unicode.h"
#include "base/wording.h"
#include "repair/plan/planning.h"
#include "report/report_json.h"

namespace hivemend {
namespace {

std::string AlertText(const Alert& alert, const std::string& command) {
  const Finding& finding = alert.finding;
  Strings lines{
      fmt::format("hivemend: {} in {}: {} [{}]", NameOf(finding.severity), finding.table, finding.message,
                  finding.rule),
      fmt::format("Change: {}{}", alert.change.what, alert.change.who.empty() ? "" : ", by " + alert.change.who)};
  Strings engines;
  for (const auto& [engine, effect] : finding.engines)
    engines.push_back(fmt::format("{} ({})", engine, NameOf(effect)));
  if (!engines.empty()) lines.push_back("Engines: " + Join(engines, ", "));
  Strings consumers;
  for (const Consumer& each : finding.consumers) consumers.push_back(each.name.empty() ? each.place.file : each.name);
  if (!consumers.empty()) lines.push_back("Also hits: " + Listed(consumers, 10));
  lines.push_back(HasRepair(finding) ? "To repair it: " + command : finding.next_step + " To see more: " + command);
  // Slack and Feishu take <!channel> and <at ...> in a name for markup, but not with a space.
  for (std::string& line : lines) line = ReplaceAll(Printable(line), "<", "< ");
  return Join(lines, "\n");
}

}  // namespace

Json ToJson(const Alert& alert, const std::string& command_options) {
  const Finding& finding = alert.finding;
  const std::string engines = alert.assumed_engines.empty() ? "" : " --engine " + Join(alert.assumed_engines, ",");
  const std::string command = HasRepair(finding) ? fmt::format("hivemend plan repair {} -o plan.json{}{}",
                                                               ShellQuoted(finding.table), engines, command_options)
                                                 : finding.command + command_options;
  return Json::Object{{"format_version", 1},
                      {"id", fmt::format("{}-{}", finding.id, alert.found_at)},
                      {"found_at", alert.found_at},
                      {"table", finding.table},
                      {"rule", finding.rule},
                      {"severity", NameOf(finding.severity)},
                      {"message", finding.message},
                      {"change", alert.change.what},
                      {"changed_at", alert.change.at},
                      {"changed_by", Json::StringOrNull(alert.change.who)},
                      {"event_id", alert.change.event_id > 0 ? Json(alert.change.event_id) : Json()},
                      {"consumers", ToJson(finding.consumers)},
                      {"command", command},
                      {"text", AlertText(alert, command)},
                      {"finding", ToJson(finding)}};
}

}  // namespace hivemend
