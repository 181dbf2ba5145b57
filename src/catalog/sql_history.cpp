#include "catalog/sql_history.h"

#include "catalog/event_log.h"
#include "model/partition_name.h"

namespace hivemend {

Result<std::vector<PartitionDrop>> ReadPartitionDrops(SqlSession& session, const Table& table) {
  std::vector<PartitionDrop> drops;
  if (!session.schema().Has("NOTIFICATION_LOG", "EVENT_TYPE")) return drops;
  HM_TRY(session.Query(
      fmt::format("SELECT EVENT_TIME, {} FROM NOTIFICATION_LOG e WHERE EVENT_TYPE = 'DROP_PARTITION' AND "
                  "lower(DB_NAME) = lower(?) AND lower(TBL_NAME) = lower(?)",
                  session.Optional("NOTIFICATION_LOG", "e", "MESSAGE")),
      {std::string_view(table.database).substr(table.database.find('#') + 1), table.name}, [&](const SqlRow& row) {
        const Json message = EventMessage(row.Text(1));
        if (!message["partitions"].IsArray()) drops.push_back({row.Integer(0)});
        for (const Json& partition : message["partitions"].Items()) {
          std::vector<PartitionValue> values;
          for (const Field& key : table.keys())
            values.push_back({Lower(key.name), partition[Lower(key.name)].AsString()});
          drops.push_back({row.Integer(0), MakePartitionName(values)});
        }
      }));
  return drops;
}

Result<CatalogHistory> ReadHistory(SqlSession& session, const std::string& is_read, const Strings& in_detail) {
  const std::string wanted = Lower(Json(in_detail).Dump());
  CatalogHistory history;
  const auto parameter = [](std::string_view key) {
    return fmt::format("(SELECT PARAM_VALUE FROM TABLE_PARAMS x WHERE x.TBL_ID = t.TBL_ID AND PARAM_KEY = '{}')", key);
  };
  HM_TRY(session.Query(
      fmt::format("SELECT {} || '.' || t.TBL_NAME, {}, {}, {}, {} FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID WHERE {} "
                  "ORDER BY 1",
                  session.DatabaseName(), session.Optional("TBLS", "t", "CREATE_TIME"), parameter("last_modified_time"),
                  parameter("last_modified_by"), parameter("transient_lastDdlTime"), is_read),
      {}, [&](const SqlRow& row) {
        const std::string table(row.Text(0));
        const std::int64_t created = row.Integer(1);
        const std::int64_t altered = row.Integer(2);
        if (created > 0) history.stamps.push_back({created, table, "created"});
        // Only Hive's ALTER leaves this stamp. Loads and ANALYZE leave the next one too.
        if (altered > 0)
          history.stamps.push_back({altered, table, fmt::format("last altered in Hive, by {}", row.Text(3)), true});
        if (row.Integer(4) > std::max(created, altered))
          history.stamps.push_back({row.Integer(4), table, "last DDL or load"});
      }));
  if (!session.schema().Has("NOTIFICATION_LOG", "EVENT_TYPE")) return history;
  HM_TRY(session.Query(
      fmt::format(
          "SELECT EVENT_ID, EVENT_TIME, EVENT_TYPE, DB_NAME, TBL_NAME, CASE WHEN EVENT_TYPE = 'ALTER_TABLE' AND "
          "lower(DB_NAME || '.' || TBL_NAME) IN (SELECT value FROM json_each(?)) THEN {} END FROM NOTIFICATION_LOG e "
          "WHERE TBL_NAME IS NOT NULL ORDER BY EVENT_ID DESC LIMIT ?",
          session.Optional("NOTIFICATION_LOG", "e", "MESSAGE")),
      {wanted, CatalogHistory::kMaxEvents}, [&](const SqlRow& row) {
        history.events.push_back(
            ParseEvent(row.Integer(0), row.Integer(1), row.Text(2), row.Text(3), row.Text(4), row.Text(5)));
      }));
  return history;
}

}  // namespace hivemend
