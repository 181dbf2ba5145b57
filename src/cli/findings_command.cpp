#include "cli/findings_command.h"

#include <algorithm>

#include "host/output_file.h"
#include "model/location.h"
#include "repair/plan/planning.h"
#include "report/report_json.h"
#include "report/report_page.h"
#include "report/report_pipelines.h"
#include "report/report_sarif.h"
#include "report/report_text.h"
#include "rules/registry.h"

namespace hivemend {

namespace {

std::string RepairCommandFor(const Strings& tables, const Report& report) {
  const auto is_due = [](const Finding& each) { return each.severity > Severity::kNote && HasRepair(each); };
  if (report.preview || std::ranges::none_of(report.findings, is_due)) return "";
  std::string command = "hivemend plan repair";
  for (const std::string& table : tables) command += " " + ShellQuoted(table);
  return report.engines_assumed ? command + " --engine " + Join(report.engines, ",") : command;
}

std::string HtmlOf(const std::string& connection_text, const Report& report, const TableDetails& details) {
  const std::string options =
      (report.engines_assumed ? " --engine " + Join(report.engines, ",") : "") + connection_text;
  Json::Object fixes;
  for (const Finding& finding : report.preview ? std::span<const Finding>() : report.findings) {
    if (HasRepair(finding))
      fixes.emplace_back(finding.id,
                         fmt::format("hivemend plan repair {} -o plan.json{}", ShellQuoted(finding.table), options));
    if (TraitsOf(finding.rule).needs_orphans)
      fixes.emplace_back(finding.id, fmt::format("hivemend plan clean --root {} -o plan.json{}",
                                                 ShellQuoted(ParentPath(finding.path)), options));
  }
  Json::Object rules;
  for (const Rule* rule : AllRules()) rules.emplace_back(rule->name, rule->summary);
  return ToHtml(report, details, fixes, rules);
}

}  // namespace

FindingsCommand::FindingsCommand(std::string its_name, std::string its_help, const std::vector<Uses>& uses)
    : Command(std::move(its_name), std::move(its_help), uses) {
  using enum Trait;
  options.At("format").spec.choices = {"text", "json", "html", "junit", "sarif", "prometheus"};
  options.Add(
      {"--fail-on", "", "Exit 1 from this severity up; warning by default", {kInFile}, {"error", "warning", "note"}},
      Target::Choice([this](const std::string& severity) { fail_on_ = SeverityNamed(severity).value_or(fail_on_); }));
  options.Add(
      {"--max-unchecked", "N", "Exit 3, findings or not, when more things than this could not be checked", {kInFile}},
      Target::WholeIn(max_unchecked_, 0, INT64_MAX));
  options.Add({"--notes", "", "Show each note, and not only their counts", {kInFile}}, shows_notes_);
}

Status FindingsCommand::WriteFindings(const Report& report, const std::string& connection_text,
                                      const TableDetails& details) const {
  if (output.Wants("html")) return output.Write(HtmlOf(connection_text, report, details));
  if (output.format == "junit") return output.Write(ToJunit(report, fail_on_));
  if (output.format == "prometheus") return output.Write(ToPrometheus(report, RuleNames()));
  if (output.Wants("sarif")) {
    std::vector<SarifRule> described;
    for (const Rule* rule : AllRules())
      described.push_back({std::string(rule->name), std::string(rule->summary), std::string(Trim(rule->manual))});
    return output.Write(ToSarif(report, described, HIVEMEND_VERSION).Dump(1) + "\n");
  }
  // A script has few notes, and whoever wrote it is reading.
  const bool few_notes = report.preview && report.CountOf(Severity::kNote) <= 10;
  const ReportStyle style{few_notes || shows_notes_ || !rules.only.empty() || fail_on_ == Severity::kNote,
                          connection_text, RepairCommandFor(scan.tables, report)};
  return output.Emit([&] { return ToJson(report); }, [&](Page& page) { WriteReport(page, report, style); });
}

Result<ExitCode> FindingsCommand::Conclude(const Report& report, const std::string& connection_text,
                                           const TableDetails& details) {
  if (!scan.samples && !shows_parameters) output.readers = Readers::kAsUsual;
  HM_TRY(WriteFindings(report, connection_text, details));
  const bool fails =
      std::ranges::any_of(report.findings, [&](const Finding& each) { return each.severity >= fail_on_; });
  if (report.not_checked.size() > (fails ? max_unchecked_ : 0)) return ExitCode::kIncomplete;
  return fails ? ExitCode::kFindings : ExitCode::kClean;
}

}  // namespace hivemend
