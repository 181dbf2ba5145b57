#include "operations/watch/news.h"

#include "rules/timeline.h"

namespace hivemend {
namespace {

/// The alert names the change that most likely did harm: a change of columns before other DDL, and that before a load.
void TakeEvent(MetastoreEvent event, News& news) {
  if (event.table.empty()) return;
  News::OfTable& table = news.tables[event.table];
  const std::string what = EventWords(event);
  const bool says_more = what != event.type;
  if (table.change.what.empty() || says_more || (!event.is_load && !table.is_urgent) ||
      (event.alters_table && !event.change))
    table.change = {what, event.who, event.at, event.id};
  table.is_urgent = table.is_urgent || !event.is_load;
  if (event.alters_table && !event.change && table.undated_since == 0) table.undated_since = event.at;
  if (!event.change || event.is_load) return;
  news.tables[event.change->first.FullName()].is_urgent = true;  // Its old name, if it has a new one.
  news.alterations.push_back(std::move(event));
}

}  // namespace

Result<News> News::Read(EventLog& log, std::optional<std::int64_t> after) {
  News news;
  std::int64_t last = after.value_or(INT64_MAX);
  do {
    HM_ASSIGN(EventPage page, log.After(last));
    if (last > page.latest || (last < page.latest && page.events.empty())) {
      news.has_gap = after.has_value();
      last = page.latest;
    }
    for (MetastoreEvent& event : page.events) {
      news.has_gap = news.has_gap || event.id > last + 1;
      last = std::max(last, event.id);
      ++news.count;
      TakeEvent(std::move(event), news);
    }
    news.has_more = last < page.latest;
  } while (news.has_more && news.count < kMaxEvents);
  news.last_event = last;
  return news;
}

}  // namespace hivemend
