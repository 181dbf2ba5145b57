#include "engines/calendar.h"
#include "rules/rule.h"

namespace hivemend::calendar_ambiguous {
namespace {

constexpr std::string_view kManual = R"(
Older Java writers count dates before 1582-10-15 in the Julian calendar, and newer engines in the Gregorian one. A
placeholder such as `0001-01-01` then reads days off. The statistics of Parquet and ORC files show such dates, except
in INT96 timestamps, which have none.

It is a warning when a chosen engine does not follow the calendar of the file's writer, or fails on such dates as
Spark 3 does in Parquet from other writers, and otherwise a note.

**What to do.** Use NULL or a date after 1582 for "no date".
)";

void Check(const TableCase& subject, Findings& findings) {
  const auto layouts = subject.Layouts([](const Layout& each) { return each.traits.ancient_dates; });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kNote);
  for (const Layout* layout : layouts) {
    for (const EngineProfile& engine : subject.options.engines) {
      const std::optional<Calendar> used = CalendarUsed(engine, layout->traits);
      if (used == (layout->traits.calendar == Calendar::kJulian ? Calendar::kJulian : Calendar::kGregorian)) continue;
      AddEngine(finding, engine.name, used ? Effect::kWrongValues : Effect::kFails,
                used ? "reads those dates with a different calendar than the writer used"
                     : "fails on such dates unless Spark wrote them");
      finding.RaiseTo(Severity::kWarning);
    }
  }
  finding.message = fmt::format("files in {} hold dates before 1582-10-15", subject.Extent(finding));
  finding.evidence.Set("writer", layouts[0]->traits.writer)
      .Set("calendar", layouts[0]->traits.calendar == Calendar::kJulian ? "Julian" : "Gregorian");
  finding.next_step = "Use NULL or a date after 1582 for unknown dates, and rewrite those files.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "calendar-ambiguous",
                        .summary = "dates before 1582, which engines read with different calendars",
                        .summary_zh = "1582 年以前的日期，各引擎按不同历法读取",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::calendar_ambiguous
