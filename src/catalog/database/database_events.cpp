#include "catalog/database/database_events.h"

#include "catalog/database/server_tables.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

class DatabaseEvents : public EventLog {
 public:
  DatabaseEvents(MetastoreSource source, Access access) : source_(std::move(source)), access_(std::move(access)) {}

  // Each call connects anew, since a connection sees only the moment at which it was made.
  Result<EventPage> After(std::int64_t id) override {
    EventPage page;
    HM_TRY(WithDatabase(source_, access_, false, [&](std::unique_ptr<DatabaseConnection> connection) {
      page = {};
      return Read(*connection, id, page);
    }));
    return page;
  }

 private:
  Status Read(DatabaseConnection& connection, std::int64_t after, EventPage& page) {
    if (server_.all().empty()) {
      HM_ASSIGN(server_, ServerTables::Read(connection, source_.schema));
    }
    if (!server_.Has("NOTIFICATION_LOG", "MESSAGE")) return Unsupported("this account cannot read NOTIFICATION_LOG");
    const auto number = [](const Cell& cell) { return ParseInteger(cell.text).value_or(0); };
    // EVENT_ID has no index before Hive 4, so the log itself is read only when there is news.
    HM_TRY(connection.Query(server_.Sql(server_.Has("NOTIFICATION_SEQUENCE", "NEXT_EVENT_ID")
                                            ? "SELECT MAX(s.NEXT_EVENT_ID) - 1 FROM [NOTIFICATION_SEQUENCE] s"
                                            : "SELECT MAX(e.EVENT_ID) FROM [NOTIFICATION_LOG] e"),
                            [&](std::span<const Cell> row) -> Status {
                              page.latest = number(row[0]);
                              return {};
                            }));
    if (page.latest <= after) return {};
    return connection.Query(
        server_.Sql(fmt::format("SELECT e.EVENT_ID, e.EVENT_TIME, e.EVENT_TYPE, e.DB_NAME, e.TBL_NAME, e.MESSAGE FROM "
                                "[NOTIFICATION_LOG] e WHERE e.EVENT_ID > {} AND e.EVENT_ID <= {} ORDER BY e.EVENT_ID",
                                after, after + EventPage::kMaxEvents)),
        [&](std::span<const Cell> row) -> Status {
          page.events.push_back(ParseEvent(number(row[0]), number(row[1]), row[2].text, FromLatin1Column(row[3].text),
                                           FromLatin1Column(row[4].text), FromLatin1Column(row[5].text)));
          return {};
        });
  }

  MetastoreSource source_;
  Access access_;
  ServerTables server_;
};

}  // namespace

Result<std::unique_ptr<EventLog>> OpenDatabaseEvents(const MetastoreSource& source, const Access& access) {
  return std::make_unique<DatabaseEvents>(source, access);
}

}  // namespace hivemend
