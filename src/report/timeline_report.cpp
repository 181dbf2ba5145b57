#include "report/timeline_report.h"

#include "base/wording.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

Json EventsJson(const std::vector<TableEvent>& events) {
  Json::Array list;
  for (const TableEvent& event : events)
    list.emplace_back(Json::Object{{"at", event.at}, {"table", event.table}, {"what", event.what}});
  return list;
}

}  // namespace

Json ToJson(const Timeline& timeline) {
  return Json::Object{{"events", EventsJson(timeline.events)},
                      {"has_metastore_events", timeline.has_metastore_events},
                      {"broke_at", timeline.broke_at == 0 ? Json() : Json(timeline.broke_at)},
                      {"broke_by", Json::StringOrNull(timeline.broke_by)},
                      {"first_bad_partition", Json::StringOrNull(timeline.first_bad_partition)},
                      {"changed_with_it", EventsJson(timeline.changed_with_it)}};
}

void WriteTimeline(Page& page, const Timeline& timeline) {
  if (timeline.events.empty()) return;
  page.Line({{"Timeline", Style::kBold},
             {timeline.has_metastore_events
                  ? " (UTC)"
                  : " (UTC; the metastore shows no events, and its timestamps keep only the last change)",
              Style::kDim}});
  std::vector<Spans> rows;
  rows.reserve(timeline.events.size());
  for (const TableEvent& event : timeline.events) rows.push_back({Timestamp{event.at}.ToString(), event.what});
  if (timeline.broke_at > 0)
    rows.push_back({{"likely broke", Style::kRed},
                    fmt::format("{}, {}", Timestamp{timeline.broke_at}.ToString(), timeline.broke_by)});
  if (!timeline.first_bad_partition.empty())
    rows.push_back({{"first bad partition", Style::kRed}, timeline.first_bad_partition});
  Strings others;
  for (const TableEvent& event : timeline.changed_with_it) others.push_back(event.table);
  if (!others.empty()) rows.push_back({{"altered with it", Style::kDim}, Listed(others, 8)});
  page.Grid(rows);
  page.Line();
}

}  // namespace hivemend
