#include "report/report_json.h"

#include "report/overview_report.h"

namespace hivemend {
namespace {

template <typename Item>
Json ListOf(const std::vector<Item>& items) {
  Json::Array list;
  for (const Item& item : items) list.push_back(ToJson(item));
  return list;
}

Result<Finding> FindingFromJson(const Json& json) {
  const std::optional<Severity> severity = SeverityNamed(json["severity"].AsString());
  if (!severity || json["id"].AsString().empty()) return Invalid("one of its findings has no id or no severity");
  Finding finding{.id = json["id"].AsString(),
                  .rule = json["rule"].AsString(),
                  .severity = *severity,
                  .table = json["table"].AsString(),
                  .partitions = json["partitions"].AsStrings(),
                  .partition_count = static_cast<std::uint64_t>(json["partition_count"].AsInteger()),
                  .path = json["path"].AsString(),
                  .columns = json["columns"].AsStrings(),
                  .message = json["message"].AsString(),
                  .evidence = json["evidence"],
                  .next_step = json["next_step"].AsString(),
                  .command = json["command"].AsString()};
  for (const auto& [engine, effect] : json["engines"].Members()) {
    finding.engines[engine] = EffectNamed(effect.AsString()).value_or(Effect::kWrongValues);
    finding.engine_details[engine] = json["engine_details"][engine].AsString();
  }
  return finding;
}

}  // namespace

Json ToJson(const Finding& finding) {
  Json::Object engines;
  for (const auto& [engine, effect] : finding.engines) engines.emplace_back(engine, NameOf(effect));
  Json::Array backfill;
  for (const Backfill& each : finding.backfill)
    backfill.push_back(
        WithPlace(Json::Object{{"table", each.table}, {"source", each.source}, {"by_star", each.by_star}}, each.place));
  Json json =
      Json::Object{{"id", finding.id},
                   {"rule", finding.rule},
                   {"severity", NameOf(finding.severity)},
                   {"table", Json::StringOrNull(finding.table)},
                   {"partitions", finding.partitions},
                   {"partition_count", finding.partition_count},
                   {"path", Json::StringOrNull(finding.path)},
                   {"columns", finding.columns},
                   {"engines", std::move(engines)},
                   {"engine_details", Json::Object(finding.engine_details.begin(), finding.engine_details.end())},
                   {"message", finding.message},
                   {"evidence", finding.evidence},
                   {"next_step", finding.next_step},
                   {"command", Json::StringOrNull(finding.command)},
                   {"alternative", Json::StringOrNull(finding.alternative)},
                   {"consumers", ToJson(finding.consumers)},
                   {"backfill", std::move(backfill)}};
  return WithPlace(std::move(json), finding.place);
}

Json ToJson(const NotChecked& entry) {
  return WithPlace(Json::Object{{"table", Json::StringOrNull(entry.table)},
                                {"path", Json::StringOrNull(entry.path)},
                                {"reason", entry.reason}},
                   entry.place);
}

Json ToJson(const Report& report) {
  Json::Array caveats;
  for (const Caveat& each : report.caveats)
    caveats.emplace_back(Json::Object{{"rule", Json::StringOrNull(each.rule)}, {"reason", each.reason}});
  Json::Array ignored;
  for (const Ignored& each : report.ignored) {
    ignored.emplace_back(Json::Object{{"rule", Json::StringOrNull(each.rule)},
                                      {"table", Json::StringOrNull(each.table)},
                                      {"path", Json::StringOrNull(each.path)},
                                      {"message", each.message},
                                      {"reason", each.reason}});
  }
  Json summary = Json::Object{{"tables", report.tables},
                              {"partitions", report.partitions},
                              {"files", report.files},
                              {"errors", report.CountOf(Severity::kError)},
                              {"warnings", report.CountOf(Severity::kWarning)},
                              {"notes", report.CountOf(Severity::kNote)}};
  if (report.overview) summary.Set("table_states", ToJson(report.overview->all));
  Json json =
      Json::Object{{"format_version", kReportFormatVersion},
                   {"complete", report.not_checked.empty()},
                   {"engines", report.engines},
                   {"engines_assumed", report.engines_assumed},
                   {"untested_engines", report.untested_engines},
                   {"switches", report.switches},
                   {"switch_sources", Json::Object(report.setting_sources.begin(), report.setting_sources.end())},
                   {"depth", report.depth},
                   {"summary", std::move(summary)},
                   {"findings", ListOf(report.findings)},
                   {"not_checked", ListOf(report.not_checked)},
                   {"caveats", std::move(caveats)},
                   {"ignored", std::move(ignored)},
                   {"recognised", Json::Object(report.recognised.begin(), report.recognised.end())}};
  if (!report.preview)
    json.Set("coverage", Json::Object{{"files_read", report.files_read},
                                      {"sample", report.sample > 0 ? Json(report.sample) : Json()},
                                      {"directories_skipped", report.directories_skipped},
                                      {"not_looked_at", report.not_looked_at}});
  if (report.overview) AddOverviewJson(report, *report.overview, json);
  if (!report.shard.IsNull()) json.Set("shard", report.shard);
  if (const std::optional<BaselineOutcome>& baseline = report.baseline) {
    json.Set("fixed", ListOf(baseline->fixed))
        .Set("unchanged", ListOf(baseline->unchanged))
        .Set("not_rechecked", ListOf(baseline->not_rechecked));
  }
  if (const std::optional<PreviewOutcome>& preview = report.preview) {
    json.Set("statements", preview->statements)
        .Set("run_as", Json::StringOrNull(preview->runner))
        .Set("fixed", ListOf(preview->fixed));
    if (!preview->tables.Members().empty()) json.Set("tables", preview->tables);
  }
  return json;
}

Json ToJson(const Answer& answer) {
  if (!answer.error.empty()) return Json::Object{{"error", answer.error}};
  if (!answer.unknown.empty()) return Json::Object{{"unknown", answer.unknown}};
  Json::Array rows;
  for (const Values& row : answer.rows) rows.push_back(RowToJson(row, answer.columns));
  Json json = Json::Object{{"columns", NamesOf(answer.columns)}};
  json.Set("rows", std::move(rows));
  if (answer.truncated) json.Set("truncated", true);
  return json;
}

Result<Report> ReportFromJson(const Json& json) {
  if (!json["findings"].IsArray() || !json["format_version"].IsInteger()) {
    return Invalid("it is not the output of hivemend check --format json");
  }
  if (json["format_version"].AsInteger() > kReportFormatVersion) {
    return Unsupported("it has format version {}, and this hivemend reads up to {}; upgrade it",
                       json["format_version"].AsInteger(), kReportFormatVersion);
  }
  Report report{.engines = json["engines"].AsStrings(),
                .switches = json["switches"].AsStrings(),
                .depth = json["depth"].AsString()};
  for (const char* list : {"findings", "unchanged", "not_rechecked"}) {
    for (const Json& finding : json[list].Items()) {
      HM_ASSIGN(report.findings.emplace_back(), FindingFromJson(finding));
    }
  }
  return report;
}

}  // namespace hivemend
