#include "cli/findings_command.h"

#include <algorithm>

#include "host/output_file.h"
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
  const auto is_due = [&](const Finding& each) {
    const auto outlook = report.outlooks.find(each.id);
    return each.severity > Severity::kNote && HasRepair(each) &&
           (outlook == report.outlooks.end() || outlook->second.kind != RepairOutlook::Kind::kNone);
  };
  // A plan takes no --team.
  if (report.preview || !report.only_teams.empty() || std::ranges::none_of(report.findings, is_due)) return "";
  std::string command = "hivemend plan repair";
  for (const std::string& table : tables) command += " " + ShellQuoted(table);
  return command;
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
  options.Add({"--lang", "", "The language of the HTML report; en by default", {kInFile}, {"en", "zh"}}, language_);
}

Status FindingsCommand::WriteFindings(const Output& to, const Report& report, const PageDetails& details) const {
  const std::string engines = report.engines_assumed ? " --engine " + Join(report.engines, ",") : "";
  // A page is opened far from where it was made.
  if (to.Wants("html")) return to.Write(ToHtml(report, details, {ConnectionFromAnywhere(), engines}, language_));
  if (to.format == "junit") return to.Write(ToJunit(report, fail_on_));
  if (to.format == "prometheus") return to.Write(ToPrometheus(report, RuleNames()));
  if (to.Wants("sarif")) {
    std::vector<SarifRule> described;
    for (const Rule* rule : AllRules())
      described.push_back({std::string(rule->name), std::string(rule->summary), std::string(Trim(rule->manual))});
    return to.Write(ToSarif(report, described, HIVEMEND_VERSION).Dump(1) + "\n");
  }
  // A script has few notes, and whoever wrote it is reading.
  const bool few_notes = report.preview && report.CountOf(Severity::kNote) <= 10;
  const ReportStyle style{few_notes || shows_notes_ || !rules.only.empty() || fail_on_ == Severity::kNote,
                          {ConnectionAndStateText(), engines},
                          RepairCommandFor(scan.tables, report)};
  return to.Emit([&] { return ToJson(report); }, [&](Page& page) { WriteReport(page, report, style); });
}

Result<ExitCode> FindingsCommand::Conclude(const Report& report, const PageDetails& details) {
  if (!scan.samples && !shows_parameters) output.readers = Readers::kAsUsual;
  HM_TRY(WriteFindings(output, report, details));
  const bool fails =
      std::ranges::any_of(report.findings, [&](const Finding& each) { return each.severity >= fail_on_; });
  if (report.not_checked.size() > (fails ? max_unchecked_ : 0)) return ExitCode::kIncomplete;
  return fails ? ExitCode::kFindings : ExitCode::kClean;
}

}  // namespace hivemend
