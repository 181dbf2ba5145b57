#include "catalog/thrift/thrift_events.h"

#include "catalog/thrift/fields.h"
#include "model/timeline.h"

namespace hivemend {
namespace {

class ThriftEvents : public EventLog {
 public:
  explicit ThriftEvents(std::unique_ptr<ThriftSession> session) : session_(std::move(session)) {}

  Result<EventPage> After(std::int64_t id) override {
    if (!api_) api_ = MetastoreApi::Probe(*session_);
    HM_TRY(Result<MetastoreApi>(api_));
    EventPage page;
    HM_ASSIGN(page.latest, api_->LatestEvent());
    HM_ASSIGN(const Records events, page.latest > id ? api_->EventsAfter(id, EventPage::kMaxEvents) : Records());
    for (const Record& each : events) {
      namespace part = field::event;
      page.events.push_back(ParseEvent(each[part::kId].Integer(), each[part::kTime].Integer(), each[part::kType].Text(),
                                       each[part::kDatabase].Text(), each[part::kTable].Text(),
                                       each[part::kMessage].Text()));
    }
    return page;
  }

 private:
  std::unique_ptr<ThriftSession> session_;
  Result<MetastoreApi> api_ = Fail(ErrorKind::kUnreadable, "it has not been asked yet");
};

bool NeedsMessage(const CopyScope& scope, const Record& event) {
  const std::string& type = event[field::event::kType].Text();
  return type == "DROP_PARTITION" ||
         (type == "ALTER_TABLE" && scope.wants &&
          scope.wants(event[field::event::kDatabase].Text() + "." + event[field::event::kTable].Text()));
}

}  // namespace

Status CopyEvents(ThriftCopy& copy) {
  constexpr int kPage = 1000;
  HM_ASSIGN(const std::int64_t latest, copy.api.LatestEvent());
  for (std::int64_t after = std::max<std::int64_t>(latest - CatalogHistory::kMaxEvents, 0); after < latest;) {
    HM_ASSIGN(Records page, copy.api.EventsAfter(after, kPage));
    if (page.empty()) break;
    after = std::max(after + 1, page.back()[field::event::kId].Integer());
    for (Record& event : page)
      copy.rows.AddEvent(NeedsMessage(copy.scope, event) ? event : event.Unset(field::event::kMessage));
  }
  return {};
}

Result<std::unique_ptr<EventLog>> OpenThriftEvents(const MetastoreSource& source, const Access& access) {
  HM_ASSIGN(std::unique_ptr<ThriftSession> session, ThriftSession::Create(source, access));
  return std::make_unique<ThriftEvents>(std::move(session));
}

}  // namespace hivemend
