#include "report/report_pipelines.h"

#include <pugixml.hpp>
#include <ranges>
#include <sstream>

#include "base/unicode.h"
#include "report/report_text.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// XML can hold neither control characters nor these two, even escaped.
std::string ForXml(std::string_view text) {
  return ReplaceAll(ReplaceAll(Printable(text), "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF", "\\uffff");
}

pugi::xml_node AddTest(pugi::xml_node suite, std::string_view subject, std::string_view name) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = ForXml(subject.empty() ? "warehouse" : subject).c_str();
  test.append_attribute("name") = ForXml(name).c_str();
  return test;
}

std::string DetailsOf(const Finding& finding) {
  Page page(false);
  WriteFinding(page, finding, "");
  Strings lines;
  for (const std::string_view line : Split(page.text(), '\n')) lines.push_back(ForXml(line));
  return Join(lines, "\n");
}

std::string Label(std::string_view value) {
  return ReplaceAll(ReplaceAll(Printable(value), "\\", "\\\\"), "\"", "\\\"");
}

class Gauges {
 public:
  void Add(std::string_view name, std::string_view help, const std::map<std::string, std::uint64_t>& series) {
    text += fmt::format("# HELP hivemend_{0} {1}\n# TYPE hivemend_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [labels, value] : series) text += fmt::format("hivemend_{}{} {}\n", name, labels, value);
  }

  std::string text;
};

void AddTableStates(const Overview& overview, Gauges& gauges) {
  const auto series = [](const char* label, const std::map<std::string, StateCounts>& groups) {
    std::map<std::string, std::uint64_t> values;
    for (const auto& [name, counts] : groups) {
      for (const auto& [state, count] : std::views::zip(kTableStateNames, counts.tables))
        values[fmt::format(R"({{{}state="{}"}})", name.empty() ? "" : fmt::format(R"({}="{}",)", label, Label(name)),
                           state)] = count;
    }
    return values;
  };
  gauges.Add("table_states", "Tables by state.", series("", {{"", overview.all}}));
  gauges.Add("database_table_states", "The same by database.", series("database", overview.databases));
  if (!overview.teams.empty()) gauges.Add("team_table_states", "The same by team.", series("team", overview.teams));
}

}  // namespace

std::string ToJunit(const Report& report, Severity threshold) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  std::size_t failures = 0;
  // A report with no test at all fails some pipelines.
  AddTest(suite, "", report.preview ? "the scripts were read" : "the check ran");
  for (const Finding& finding : report.findings) {
    const bool fails = finding.severity >= threshold;
    failures += fails ? 1 : 0;
    const std::string& subject = finding.table.empty() ? finding.path : finding.table;
    pugi::xml_node detail =
        AddTest(suite, subject.empty() ? finding.place.file : subject, finding.rule + " " + finding.id)
            .append_child(fails ? "failure" : "system-out");
    if (fails) detail.append_attribute("type") = std::string(NameOf(finding.severity)).c_str();
    if (fails) detail.append_attribute("message") = ForXml(finding.message).c_str();
    detail.text() = DetailsOf(finding).c_str();
  }
  for (const NotChecked& entry : report.not_checked)
    AddTest(suite, entry.table, Trim("not checked " + entry.path)).append_child("error").append_attribute("message") =
        ForXml(entry.reason).c_str();
  suite.append_attribute("name") = "hivemend";
  suite.append_attribute("tests") = 1 + report.findings.size() + report.not_checked.size();
  suite.append_attribute("failures") = failures;
  suite.append_attribute("errors") = report.not_checked.size();
  suite.append_attribute("skipped") = 0;
  std::ostringstream out;
  document.save(out, " ");
  return std::move(out).str();
}

std::string ToPrometheus(const Report& report, const Strings& rules) {
  std::map<std::string, std::uint64_t> by_rule;
  std::map<std::string, std::uint64_t> by_database;
  const auto labels = [](std::string_view name, std::string_view value, Severity severity) {
    return fmt::format(R"({{{}="{}",severity="{}"}})", name, Label(value), NameOf(severity));
  };
  for (const std::string& rule : rules) {
    for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError})
      by_rule[labels("rule", rule, severity)] = 0;
  }
  std::uint64_t orphaned = 0;
  const auto count = [&](const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      ++by_rule[labels("rule", finding.rule, finding.severity)];
      if (!finding.table.empty()) ++by_database[labels("database", Split(finding.table, '.').at(0), finding.severity)];
      if (finding.rule == "orphan-data") orphaned += static_cast<std::uint64_t>(finding.evidence["bytes"].AsInteger());
    }
  };
  count(report.findings);
  if (report.baseline) count(report.baseline->unchanged);
  Gauges gauges;
  if (report.overview) AddTableStates(*report.overview, gauges);
  gauges.Add("findings", "Findings by rule, a baseline's included.", by_rule);
  gauges.Add("database_findings", "The same by database.", by_database);
  gauges.Add("not_checked", "Things that could not be checked.", {{"", report.not_checked.size()}});
  gauges.Add("orphan_bytes", "Data that nothing in the metastore reaches.", {{"", orphaned}});
  gauges.Add("tables", "Tables checked.", {{"", report.tables}});
  gauges.Add("partitions", "Partitions checked.", {{"", report.partitions}});
  gauges.Add("files", "Files listed.", {{"", report.files}});
  gauges.Add("last_run_timestamp_seconds", "When the check ended.", {{"", Now()}});
  return gauges.text;
}

std::string ToPrometheus(const WatchStatus& status) {
  std::map<std::string, std::uint64_t> faults;
  for (const auto& [kind, count] : status.faults)
    faults[fmt::format(R"({{rule="{}",severity="{}"}})", Label(kind.first), Label(kind.second))] = count;
  Gauges gauges;
  gauges.Add("watch_up", "Whether the last round succeeded.", {{"", status.is_up ? 1 : 0}});
  gauges.Add("watch_last_success_timestamp_seconds", "When a round last did.", {{"", status.last_success}});
  gauges.Add("watch_follows_events", "Whether events have come, or the metastore is only polled.",
             {{"", status.has_events ? 1 : 0}});
  gauges.Add("watch_last_event_id", "The last event that was read.", {{"", status.last_event}});
  gauges.Add("watch_events_total", "Events read.", {{"", status.events}});
  gauges.Add("watch_gaps_total", "Times that events were gone, and every table was checked.", {{"", status.gaps}});
  gauges.Add("watch_alerts_total", "New faults reported.", {{"", status.alerts}});
  gauges.Add("watch_alerts_unsent", "Alerts that the webhook has not yet taken.", {{"", status.unsent}});
  gauges.Add("watch_tables_waiting", "Tables that have changed and are not yet judged.", {{"", status.tables_waiting}});
  gauges.Add("watch_findings", "Faults that the tables had when they were last checked.", faults);
  return gauges.text;
}

}  // namespace hivemend
