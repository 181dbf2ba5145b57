#include "report/purge_report.h"

#include <fmt/format.h>

#include "types/datetime.h"

namespace hivemend {

Json ToJson(const PurgeReport& report) {
  Json::Array purges;
  for (const Purge& each : report.purges) {
    purges.emplace_back(Json::Object{{"run", each.run},
                                     {"table", each.is_orphan ? Json() : Json(each.table)},
                                     {"path", each.is_orphan ? Json(each.table) : Json()},
                                     {"moved_at", each.moved_at},
                                     {"files", each.tally.files},
                                     {"bytes", each.tally.bytes},
                                     {"status", each.status},
                                     {"reason", Json::StringOrNull(each.reason)}});
  }
  const Tally total = report.TallyOf(report.dry_run ? run_status::kReady : run_status::kDone);
  return Json::Object{{"format_version", 1},
                      {"dry_run", report.dry_run},
                      {"files", total.files},
                      {"bytes", total.bytes},
                      {"purges", std::move(purges)}};
}

void WritePurgeReport(Page& page, const PurgeReport& report) {
  for (const Purge& each : report.purges) {
    page.Line(
        {{each.status, each.reason.empty() ? Style::kGreen : Style::kRed},
         " ",
         {each.table, Style::kBold},
         fmt::format(": {}, in quarantine since {} UTC", each.tally.Words(), Timestamp{each.moved_at}.ToString())});
    if (!each.reason.empty()) page.Line({"  " + each.reason});
    if (each.status != run_status::kRefused)
      page.Line({{fmt::format("  what run {} did to it {} no longer be undone", each.run,
                              each.status == run_status::kReady ? "could then" : "can"),
                  Style::kYellow}});
  }
  if (report.purges.empty()) return page.Line({"Nothing is in quarantine for that."});
  page.Line({{report.dry_run ? fmt::format("To delete for good: {}.", report.TallyOf(run_status::kReady).Words())
                             : fmt::format("Deleted {}.", report.TallyOf(run_status::kDone).Words()),
              Style::kBold}});
}

}  // namespace hivemend
