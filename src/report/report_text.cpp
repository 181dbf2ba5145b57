#include "report/report_text.h"

#include <algorithm>
#include <array>

#include "base/wording.h"
#include "report/sql_text.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxNotChecked = 20;
constexpr std::size_t kMaxConsumers = 10;

Style StyleOf(Severity severity) {
  return std::array{Style::kCyan, Style::kYellow, Style::kRed}.at(std::to_underlying(severity));
}

std::string_view InWords(Effect effect) {
  return std::array{"NULLs", "missing rows", "extra rows", "wrong values", "fails"}.at(std::to_underlying(effect));
}

void WriteNoteCounts(Page& page, const Report& report) {
  std::map<std::string, std::uint64_t> counts;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::kNote) ++counts[finding.rule];
  }
  if (counts.empty()) return;
  Strings parts;
  for (const auto& [rule, count] : counts) parts.push_back(fmt::format("{} {}", Grouped(count), rule));
  page.Line({{"notes", Style::kCyan}, ": " + Join(parts, ", "), {" (--notes shows them)", Style::kDim}});
  page.Line();
}

void WriteBaseline(Page& page, const BaselineOutcome& baseline) {
  for (const Finding& finding : baseline.fixed) {
    page.Line({{fmt::format("fixed[{}]", finding.rule), Style::kGreen},
               ": " + (finding.table.empty() ? finding.path : finding.table)});
  }
  page.Line({fmt::format("Against the baseline: {} fixed, {} unchanged and not shown, {} not rechecked.",
                         Grouped(baseline.fixed.size()), Grouped(baseline.unchanged.size()),
                         Grouped(baseline.not_rechecked.size()))});
}

std::string WhatWasDone(const Report& report) {
  if (!report.preview) {
    return fmt::format("Checked {}, {} and {}{}{}", Count(report.tables, "table"),
                       Count(report.partitions, "partition"), Count(report.files, "file"),
                       report.sample > 0 || (report.files_read < report.files && !report.not_checked.empty() &&
                                             report.depth != "listing")
                           ? fmt::format(" ({} judged)", Grouped(report.files_read))
                           : "",
                       report.depth == "footers" ? "" : " at depth " + report.depth);
  }
  const std::string statements = Count(report.preview->statements, "statement");
  if (report.preview->runner.empty()) return fmt::format("Linted {}, with no metastore", statements);
  return fmt::format("Previewed {} as {}, on {}", statements, report.preview->runner, Count(report.tables, "table"));
}

void WriteSummary(Page& page, const Report& report) {
  Strings recognised;
  for (const auto& [kind, tables] : report.recognised)
    if (kind != NameOf(TableKind::kIceberg)) recognised.push_back(fmt::format("{} {}", Grouped(tables.size()), kind));
  if (!recognised.empty()) page.Line({"Recognised, and their columns not judged: " + Join(recognised, ", ") + "."});
  std::map<std::string, std::uint64_t> ignored;
  for (const Ignored& entry : report.ignored) ++ignored[entry.reason];
  for (const auto& [reason, count] : ignored)
    page.Line({{"ignored", Style::kDim}, fmt::format(" {}: {}", Grouped(count), reason)});
  WriteCaveats(page, report.caveats);
  if (!report.preview && !report.not_looked_at.empty())
    page.Line({{fmt::format("Not looked at: {}.", Join(report.not_looked_at, "; ")), Style::kDim}});
  const bool only_linted = report.preview && report.preview->runner.empty();
  if (!only_linted) WriteEngines(page, report);
  // The top of a long report has scrolled away.
  if (report.overview) WriteHeadline(page, report, *report.overview);
  const std::uint64_t errors = report.CountOf(Severity::kError);
  const std::uint64_t warnings = report.CountOf(Severity::kWarning);
  page.Line(
      {WhatWasDone(report) + ": ",
       {fmt::format(
            "{}, {}, {}{}.", Count(errors, "error"), Count(warnings, "warning"),
            Count(report.CountOf(Severity::kNote), "note"),
            report.not_checked.empty() ? "" : fmt::format(", {} not checked", Grouped(report.not_checked.size()))),
        errors > 0                                    ? Style::kRed
        : warnings > 0 || !report.not_checked.empty() ? Style::kYellow
                                                      : Style::kGreen}});
}

}  // namespace

std::vector<Spans> EngineRows(const Finding& finding) {
  std::map<std::string, Strings> by_behaviour;
  for (const auto& [engine, effect] : finding.engines) {
    const auto detail = finding.engine_details.find(engine);
    by_behaviour[fmt::format("{}: {}", InWords(effect), detail == finding.engine_details.end() ? "" : detail->second)]
        .push_back(engine);
  }
  std::vector<Spans> rows;
  rows.reserve(by_behaviour.size());
  for (const auto& [behaviour, engines] : by_behaviour) {
    rows.push_back(
        {{rows.empty() ? "engines" : "", Style::kDim}, fmt::format("{} - {}", Join(engines, ", "), behaviour)});
  }
  return rows;
}

void WriteFinding(Page& page, const Finding& finding, std::string_view command_options) {
  const std::string& subject = finding.table.empty() ? finding.path : finding.table;
  page.Line({{fmt::format("{}[{}]", NameOf(finding.severity), finding.rule), StyleOf(finding.severity)},
             {subject.empty() ? "" : " " + subject, Style::kBold},
             ": " + finding.message});
  WriteExcerpt(page, finding.place, StyleOf(finding.severity));
  std::vector<Spans> rows = EngineRows(finding);
  const auto add = [&](const std::string& label, Span text) {
    rows.push_back({{label, Style::kDim}, std::move(text)});
  };
  if (!finding.partitions.empty()) {
    const Strings first(finding.partitions.begin(),
                        finding.partitions.begin() + std::min<std::ptrdiff_t>(3, std::ssize(finding.partitions)));
    const std::uint64_t more = finding.partition_count - first.size();
    add("partitions", Join(first, ", ") + (more > 0 ? fmt::format(" and {} more", Grouped(more)) : ""));
  }
  if (!finding.table.empty() && !finding.path.empty()) add("path", finding.path);
  for (const auto& [key, value] : finding.evidence.Members()) {
    const std::string label = ReplaceAll(key, "_", " ");
    const bool one_per_line = value.IsArray() && Words(value).size() > 80;
    if (!one_per_line) add(label, Words(value));
    for (std::size_t i = 0; one_per_line && i < value.Items().size(); ++i)
      add(i == 0 ? label : "", Words(value.Items()[i]));
  }
  rows.append_range(ConsumerRows(finding.consumers, kMaxConsumers));
  rows.append_range(BackfillRows(finding.backfill));
  add("next", finding.next_step);
  for (const std::string_view line : Split(finding.alternative, '\n')) {
    if (!line.empty()) add("", {std::string(line), Style::kGreen});
  }
  if (!finding.command.empty()) add("", {fmt::format("$ {}{}", finding.command, command_options), Style::kCyan});
  page.Grid(rows);
  page.Line();
}

void WriteConsumers(Page& page, const std::vector<Consumer>& consumers, std::size_t indent) {
  page.Grid(ConsumerRows(consumers, consumers.size()), indent);
  if (!consumers.empty()) page.Line();
}

void WriteNotChecked(Page& page, const std::vector<NotChecked>& entries) {
  // One cause, such as a missing --map, often stops every table.
  std::map<std::string, std::vector<const NotChecked*>> by_reason;
  for (const NotChecked& entry : entries)
    by_reason[entry.place.line > 0 ? fmt::format("{}:{:9}", entry.place.file, entry.place.line) + entry.reason
                                   : entry.reason.substr(0, entry.reason.rfind(" (and "))]
        .push_back(&entry);
  std::size_t shown = 0;
  for (const auto& [reason, same] : by_reason) {
    if (++shown > kMaxNotChecked) break;
    const NotChecked& first = *same[0];
    page.Line({{"not checked", Style::kYellow},
               {first.table.empty() ? "" : " " + first.table, Style::kBold},
               same.size() > 1 ? fmt::format(" and {} more", Grouped(same.size() - 1)) : "",
               ": " + (first.path.empty() ? "" : first.path + ": ") + first.reason});
    WriteExcerpt(page, first.place, Style::kYellow);
  }
  if (shown > kMaxNotChecked) page.Line({"... and more, which --format json lists."});
  if (!entries.empty()) page.Line();
}

void WriteCaveats(Page& page, const std::vector<Caveat>& caveats) {
  for (const Caveat& caveat : caveats) {
    page.Line(
        {{caveat.rule.empty() ? "limit" : fmt::format("limit[{}]", caveat.rule), Style::kDim}, ": " + caveat.reason});
  }
}

void WriteEngines(Page& page, const Report& report) {
  Strings switches;
  for (const std::string& setting : report.switches) {
    const auto source = report.setting_sources.find(setting);
    const bool from_file = source != report.setting_sources.end() && source->second != "--set";
    switches.push_back(from_file ? fmt::format("{} (from {})", setting, source->second) : setting);
  }
  page.Line({fmt::format("Engines{}: {}{}.", report.engines_assumed ? " (assumed; name yours with --engine)" : "",
                         Join(report.engines, ", "), switches.empty() ? "" : ", with " + Join(switches, ", "))});
  if (!report.untested_engines.empty())
    page.Line({"Modelled from source code and untested: " + Join(report.untested_engines, ", ") + "."});
}

void WriteReport(Page& page, const Report& report, const ReportStyle& options) {
  const bool has_more_to_tell =
      report.overview && (!report.overview->priorities.empty() || !report.overview->teams.empty());
  if (has_more_to_tell) WriteOverview(page, report, *report.overview, options.command_options);
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::kNote || options.every_note)
      WriteFinding(page, finding, options.command_options.connection);
  }
  if (!options.every_note) WriteNoteCounts(page, report);
  WriteNotChecked(page, report.not_checked);
  if (report.baseline) WriteBaseline(page, *report.baseline);
  if (report.preview) WritePreviewOutcome(page, *report.preview);
  if (!options.repair_command.empty())
    page.Line({"To see what can be repaired: ",
               {"$ " + options.repair_command + options.command_options.for_plans + options.command_options.connection,
                Style::kCyan}});
  WriteSummary(page, report);
}

}  // namespace hivemend
