#include "report/report_sarif.h"

#include <algorithm>

#include "base/result.h"
#include "base/text.h"
#include "report/report_json.h"

namespace hivemend {
namespace {

Json Message(std::string_view text) { return Json::Object{{"text", text}}; }

std::string UriOf(std::string_view file) {
  const std::string uri = file.starts_with('/') ? "file://" : "";
  while (file.starts_with("./")) file.remove_prefix(2);
  return uri + PercentEncoded(file);
}

Json Locations(const SourcePlace& place, const std::string& name) {
  Json location = Json::Object();
  if (place.line > 0) {
    location.Set("physicalLocation", Json::Object{{"artifactLocation", Json::Object{{"uri", UriOf(place.file)}}},
                                                  {"region", Json::Object{{"startLine", place.line},
                                                                          {"startColumn", place.column},
                                                                          {"endColumn", place.end_column}}}});
  }
  if (!name.empty())
    location.Set("logicalLocations",
                 Json::Array{Json(Json::Object{{"fullyQualifiedName", name}, {"kind", "resource"}})});
  return location.Members().empty() ? Json::Array() : Json::Array(1, location);
}

Json ResultOf(const Finding& finding) {
  const std::string& subject = finding.table.empty() ? finding.path : finding.table;
  std::string text = fmt::format("{}{}{}.", subject, subject.empty() ? "" : ": ", finding.message);
  for (const auto& [engine, effect] : finding.engines) text += fmt::format("\n{}: {}", engine, NameOf(effect));
  text += "\n" + finding.next_step + (finding.alternative.empty() ? "" : "\n" + finding.alternative);
  // In a message, brackets would make a link of a user's names.
  text = ReplaceAll(ReplaceAll(text, "[", "\\["), "]", "\\]");
  return Json::Object{{"ruleId", finding.rule},
                      {"level", NameOf(finding.severity)},
                      {"message", Message(text)},
                      {"locations", Locations(finding.place, subject)},
                      {"partialFingerprints", Json::Object{{"hivemend/v1", finding.id}}},
                      {"properties", ToJson(finding)}};
}

}  // namespace

Json ToSarif(const Report& report, const std::vector<SarifRule>& rules, std::string_view version) {
  Json::Array described;
  for (const SarifRule& rule : rules) {
    if (!std::ranges::contains(report.findings, rule.name, &Finding::rule)) continue;
    described.emplace_back(Json::Object{{"id", rule.name},
                                        {"shortDescription", Message(rule.summary)},
                                        {"help", Message(rule.manual).Set("markdown", rule.manual)}});
  }
  Json::Array results;
  for (const Finding& finding : report.findings) results.push_back(ResultOf(finding));
  Json::Array notifications;
  for (const NotChecked& entry : report.not_checked) {
    notifications.emplace_back(
        Json::Object{{"level", "warning"},
                     {"message", Message("not checked: " + entry.reason)},
                     {"locations", Locations(entry.place, entry.table.empty() ? entry.path : entry.table)}});
  }
  const Json invocation = Json::Object{{"executionSuccessful", report.not_checked.empty()},
                                       {"toolExecutionNotifications", std::move(notifications)}};
  const Json driver = Json::Object{{"name", "hivemend"}, {"version", version}, {"rules", std::move(described)}};
  const Json run = Json::Object{{"tool", Json::Object{{"driver", driver}}},
                                {"columnKind", "unicodeCodePoints"},
                                {"invocations", Json::Array(1, invocation)},
                                {"results", std::move(results)}};
  return Json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::Array(1, run)}};
}

}  // namespace hivemend
