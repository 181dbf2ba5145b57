#include "report/purge_report.h"

#include <fmt/format.h>

#include "types/datetime.h"

namespace hivemend {

namespace {

/// Of what is deleted or ready to be, the part whose bucket keeps versions, does not, or does not tell.
Tally TallyWhere(const PurgeReport& report, std::optional<bool> stays_as_versions) {
  PurgeReport part = report;
  std::erase_if(part.purges, [&](const Purge& each) { return each.stays_as_versions != stays_as_versions; });
  return part.TallyOf(report.dry_run ? run_status::kReady : run_status::kDone);
}

}  // namespace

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
                      {"bytes_freed", TallyWhere(report, false).bytes},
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
  if (const Tally kept = TallyWhere(report, true); kept.files > 0)
    page.Line({fmt::format(
        "Of those, {} stay in a versioned bucket, and are billed, until a lifecycle rule expires noncurrent versions.",
        kept.Words())});
  if (const Tally doubted = TallyWhere(report, std::nullopt); doubted.files > 0)
    page.Line({fmt::format(
        "Of those, {} free no space if their bucket keeps versions or deleted objects, which it did not tell.",
        doubted.Words())});
}

}  // namespace hivemend
