#include "rules/analysis/format_faults.h"

namespace hivemend {

void AddFormatFindings(const TableCase& subject, const std::vector<FaultWording>& wordings, Findings& findings) {
  for (const FaultWording& wording : wordings) {
    const auto found = subject.facts.format_faults.find(wording.fault);
    if (found == subject.facts.format_faults.end()) continue;
    const FaultyFiles& files = found->second;
    Finding finding{.severity = wording.severity,
                    .path = files.example,
                    .message = fmt::format("{} {}{}{}", Count(files.count, wording.subject), wording.complaint,
                                           files.detail.empty() ? "" : ": ", files.detail),
                    .next_step = wording.next_step,
                    .cause = std::string(wording.cause)};
    finding.evidence.Set("format", NameOf(subject.facts.kind)).Set("files", files.count);
    if (wording.effect)
      subject.AddEveryEngine(
          finding, *wording.effect,
          wording.effect == Effect::kFails ? "fails where it needs that file" : "trusts the table's metadata");
    findings.push_back(std::move(finding));
  }
}

std::string ProcedureCall(const Table& table, std::string_view name, std::string_view rest) {
  return fmt::format("CALL spark_catalog.system.{}(table => {}{})", name, HiveString(table.FullName()), rest);
}

}  // namespace hivemend
