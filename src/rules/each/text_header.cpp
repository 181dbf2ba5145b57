#include <algorithm>

#include "rules/cure.h"
#include "rules/rule.h"

namespace hivemend::text_header {
namespace {

constexpr std::string_view kManual = R"(
Hive and Trino obey `skip.header.line.count` and `skip.footer.line.count`. Spark does not, and returns those lines as
rows. A first line that repeats the column names, in a table without the property, is a row in every engine. So is a
first line of other words where the rows have numbers or times, which is a warning. The other way round, where the
property is set and the first line has numbers and times just as the rows do, Hive and Trino lose a row of each file.

**What to do.** Strip the header when loading. Otherwise set the property, and have Spark read the directory as CSV
with `header=true`.
)";

void CheckExtraRows(const TableCase& subject, Findings& findings) {
  const auto declares = [](const Layout& each) {
    return each.format.text.header_lines > 0 || each.format.text.footer_lines > 0;
  };
  const auto undeclared = [](const Layout& each) {
    return (each.traits.has_header || each.traits.has_other_header) && each.format.text.header_lines == 0;
  };
  const auto layouts = subject.Layouts([&](const Layout& each) {
    return each.HasRows() && !each.traits.lacks_header && (declares(each) || undeclared(each));
  });
  if (layouts.empty() || subject.facts.kind != TableKind::kPlain) return;
  const bool any_undeclared = std::ranges::any_of(layouts, [&](const Layout* each) { return undeclared(*each); });
  const bool is_guessed =
      std::ranges::all_of(layouts, [](const Layout* each) { return each->traits.has_other_header; });
  const bool has_footer =
      std::ranges::any_of(layouts, [](const Layout* each) { return each->format.text.footer_lines > 0; });
  Finding finding = subject.About(layouts, Severity::kNote);
  if (any_undeclared) Cure{"skip.header.line.count", "1"}.AddTo(finding);
  for (const EngineProfile& engine : subject.options.engines) {
    if (engine.skips_header && !any_undeclared && (engine.skips_footer || !has_footer)) continue;
    AddEngine(finding, engine.name, Effect::kExtraRows,
              any_undeclared ? "returns the header as a row" : "ignores the property, and returns those lines as rows");
    finding.RaiseTo(is_guessed ? Severity::kWarning : Severity::kError);
  }
  finding.message =
      any_undeclared
          ? fmt::format("files in {} start with {}, and skip.header.line.count is not set", subject.Extent(finding),
                        is_guessed ? "what seems to be a header" : "the column names")
          : fmt::format("files in {} have header or footer lines, which Spark does not skip", subject.Extent(finding));
  finding.next_step = any_undeclared
                          ? "Strip the header when loading. If every file has one, set skip.header.line.count=1."
                          : "Strip those lines when loading, or have Spark read the directory as CSV with header=true.";
  findings.push_back(std::move(finding));
}

void CheckMissingRows(const TableCase& subject, Findings& findings) {
  const auto layouts = subject.Layouts([](const Layout& each) { return each.HasRows() && each.traits.lacks_header; });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kWarning);
  for (const EngineProfile& engine : subject.options.engines) {
    if (engine.skips_header) AddEngine(finding, engine.name, Effect::kMissingRows, "skips the first rows of each file");
  }
  if (finding.engines.empty()) finding.severity = Severity::kNote;
  Cure{"skip.header.line.count", "0"}.AddTo(finding);
  finding.cause = "no header";
  finding.message = fmt::format("files in {} seem to have no header line to skip", subject.Extent(finding));
  finding.next_step = "Set skip.header.line.count only where every file has a header. Hive's INSERT writes none.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  CheckExtraRows(subject, findings);
  CheckMissingRows(subject, findings);
}

}  // namespace

extern const Rule kRule{.name = "text-header",
                        .summary = "header lines that an engine returns as data",
                        .summary_zh = "引擎把表头行当作数据返回",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::text_header
