#include "catalog/copy/copy_gaps.h"

namespace hivemend {

Result<CopyGaps> CopyGaps::Load(const SqliteDatabase& database) {
  CopyGaps gaps;
  Result<SqliteStatement> rows = database.Prepare("SELECT KIND, SUBJECT, DETAIL FROM HIVEMEND_GAPS ORDER BY rowid");
  if (!rows) return gaps;  // Most copies of a dump have no such table.
  HM_TRY(rows->Run({}, [&](const SqliteStatement& row) {
    const std::string_view kind = row.Text(0);
    const std::string detail(row.Text(2));
    if (kind == "rule" || kind == "part of rule")
      gaps.caveats.push_back({std::string(row.Text(1)), detail, kind == "rule"});
    // Snapshots of 0.1.0 record these two only as caveats of the rules that they limit.
    if (kind == "hidden tables" || row.Text(1) == "orphan-data") gaps.may_hide_tables = true;
    if (kind == "statistics and grants" || row.Text(1) == "column-index-broken")
      gaps.lacks_statistics_and_grants = true;
    if (kind == "table") gaps.unread_tables[row.Integer(1)] = detail;
    if (kind == "statistics") gaps.unread_statistics[row.Integer(1)] = detail;
    if (kind == "governed") gaps.governed_tables.insert(row.Integer(1));
    if (kind == "locations") gaps.unknown_locations.push_back(detail);
    if (kind == "omission") gaps.omissions.push_back(detail);
    if (kind == "outside partition") gaps.outside_partitions.emplace(row.Integer(1), detail);
  }));
  return gaps;
}

Status CopyGaps::Save(SqliteDatabase& database) const {
  HM_TRY(database.Execute("CREATE TABLE HIVEMEND_GAPS (KIND TEXT, SUBJECT TEXT, DETAIL TEXT)"));
  HM_ASSIGN(SqliteStatement insert, database.Prepare("INSERT INTO HIVEMEND_GAPS VALUES (?, ?, ?)"));
  const auto add = [&](std::string_view kind, const std::string& subject, const std::string& detail) {
    return insert.Run({kind, subject, detail}, nullptr);
  };
  for (const Caveat& caveat : caveats)
    HM_TRY(add(caveat.whole_rule ? "rule" : "part of rule", caveat.rule, caveat.reason));
  if (may_hide_tables) HM_TRY(add("hidden tables", "", ""));
  if (lacks_statistics_and_grants) HM_TRY(add("statistics and grants", "", ""));
  for (const auto& [id, reason] : unread_tables) HM_TRY(add("table", std::to_string(id), reason));
  for (const auto& [id, reason] : unread_statistics) HM_TRY(add("statistics", std::to_string(id), reason));
  for (const std::int64_t id : governed_tables) HM_TRY(add("governed", std::to_string(id), ""));
  for (const std::string& reason : unknown_locations) HM_TRY(add("locations", "", reason));
  for (const std::string& reason : omissions) HM_TRY(add("omission", "", reason));
  for (const auto& [id, location] : outside_partitions) HM_TRY(add("outside partition", std::to_string(id), location));
  return {};
}

Caveat OtherPartitionsUnread() {
  return {"location-shared",
          "the other tables have too many partitions to read for a check of a few, so only their own locations were "
          "compared"};
}

}  // namespace hivemend
