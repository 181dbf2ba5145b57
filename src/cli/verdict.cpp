#include "cli/verdict.h"

#include <algorithm>

#include "base/output_file.h"
#include "cli/output.h"
#include "model/location.h"
#include "repair/plan/planning.h"
#include "report/report_json.h"
#include "report/report_pipelines.h"
#include "report/report_sarif.h"
#include "report/report_text.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

std::string RepairCommand(const Arguments& arguments, const Report& report) {
  const auto is_due = [](const Finding& each) { return each.severity > Severity::kNote && HasRepair(each); };
  if (report.preview || std::ranges::none_of(report.findings, is_due)) return "";
  std::string command = "hivemend plan repair";
  for (const std::string& subject : arguments.subjects) command += " " + ShellQuoted(subject);
  return report.engines_assumed ? command + " --engine " + Join(report.engines, ",") : command;
}

std::string HtmlOf(const Arguments& arguments, const Report& report, const Portraits& portraits) {
  const std::string options =
      (report.engines_assumed ? " --engine " + Join(report.engines, ",") : "") + arguments.connection_options;
  Json::Object fixes;
  for (const Finding& finding : report.preview ? std::span<const Finding>() : report.findings) {
    if (HasRepair(finding))
      fixes.emplace_back(finding.id,
                         fmt::format("hivemend plan repair {} -o plan.json{}", ShellQuoted(finding.table), options));
    if (finding.rule == "orphan-data")
      fixes.emplace_back(finding.id, fmt::format("hivemend plan clean --root {} -o plan.json{}",
                                                 ShellQuoted(ParentPath(finding.path)), options));
  }
  Json::Object rules;
  for (const Rule* rule : AllRules()) rules.emplace_back(rule->name, rule->summary);
  return ToHtml(report, portraits, fixes, rules);
}

Status Write(const Arguments& arguments, const Report& report, Severity threshold, const Portraits& portraits) {
  if (WantsFormat(arguments, "html")) return WriteResult(arguments, HtmlOf(arguments, report, portraits));
  if (arguments.format == "junit") return WriteResult(arguments, ToJunit(report, threshold));
  if (arguments.format == "prometheus") {
    Strings rules;
    for (const Rule* rule : AllRules()) rules.emplace_back(rule->name);
    return WriteResult(arguments, ToPrometheus(report, rules));
  }
  if (WantsFormat(arguments, "sarif")) {
    std::vector<SarifRule> rules;
    for (const Rule* rule : AllRules())
      rules.push_back({std::string(rule->name), std::string(rule->summary), std::string(Trim(rule->manual))});
    return WriteResult(arguments, ToSarif(report, rules, HIVEMEND_VERSION).Dump(1) + "\n");
  }
  // A script has few notes, and whoever wrote it is reading.
  const bool few_notes = report.preview && report.CountOf(Severity::kNote) <= 10;
  const ReportStyle style{few_notes || arguments.notes || !arguments.rules.empty() || arguments.fail_on == "note",
                          arguments.connection_options, RepairCommand(arguments, report)};
  return Emit(arguments, [&] { return ToJson(report); }, [&](Page& page) { WriteReport(page, report, style); });
}

}  // namespace

Result<ExitCode> Conclude(const Arguments& arguments, Report& report, const Portraits& portraits) {
  ApplyIgnores(report, arguments.ignores);
  const Severity threshold = SeverityNamed(arguments.fail_on).value_or(Severity::kWarning);
  HM_TRY(Write(arguments, report, threshold, portraits));
  const bool fails =
      std::ranges::any_of(report.findings, [&](const Finding& each) { return each.severity >= threshold; });
  if (report.not_checked.size() > (fails ? arguments.max_unchecked.value_or(SIZE_MAX) : 0))
    return ExitCode::kIncomplete;
  return fails ? ExitCode::kFindings : ExitCode::kClean;
}

}  // namespace hivemend
