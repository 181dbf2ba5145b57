#include "catalog/sql_health.h"

#include "model/location.h"

namespace hivemend {
namespace {

struct Reference {
  std::string_view table;
  std::string_view column;
};

Status CountUnused(SqlSession& session, Reference key, std::initializer_list<Reference> users, CatalogHealth& health) {
  if (!session.schema().Has(key.table, key.column)) return {};
  // With ORDER BY, SQLite merges sorted runs in place of filling and emptying a tree.
  std::string sql = fmt::format("SELECT count(*) FROM (SELECT {} FROM {}", key.column, key.table);
  for (const Reference& user : users) {
    if (session.schema().Has(user.table, user.column)) {
      sql += fmt::format(" EXCEPT SELECT {} FROM {}", user.column, user.table);
    }
  }
  return session.Query(sql + " ORDER BY 1 LIMIT -1)", {}, [&](const SqlRow& row) {
    if (row.Integer(0) > 0) health.unused_rows[std::string(key.table)] = static_cast<std::uint64_t>(row.Integer(0));
  });
}

}  // namespace

Result<CatalogHealth> ReadHealth(SqlSession& session) {
  CatalogHealth health;
  HM_TRY(CountUnused(session, {"CDS", "CD_ID"}, {{"SDS", "CD_ID"}, {"SCHEMA_VERSION", "CD_ID"}}, health));
  HM_TRY(
      CountUnused(session, {"SDS", "SD_ID"}, {{"TBLS", "SD_ID"}, {"PARTITIONS", "SD_ID"}, {"IDXS", "SD_ID"}}, health));
  HM_TRY(CountUnused(session, {"SERDES", "SERDE_ID"}, {{"SDS", "SERDE_ID"}, {"SCHEMA_VERSION", "SERDE_ID"}}, health));
  const auto dangling = [&](const SqlRow& row) {
    if (health.dangling.size() < 100)
      health.dangling.push_back({"", WithoutCredentials(row.Text(0)), std::string(row.Text(1))});
    if (!row.Text(0).empty()) health.dangling_locations.push_back(WithoutCredentials(row.Text(0)));
  };
  HM_TRY(session.Query(
      "SELECT s.LOCATION, printf('the table %s (TBL_ID %d) has the DB_ID %d, which has no row in DBS', t.TBL_NAME, "
      "t.TBL_ID, t.DB_ID) FROM TBLS t LEFT JOIN SDS s ON s.SD_ID = t.SD_ID "
      "WHERE NOT EXISTS (SELECT 1 FROM DBS d WHERE d.DB_ID = t.DB_ID)",
      {}, dangling));
  HM_TRY(session.Query(
      "SELECT s.LOCATION, iif(p.PART_NAME > '', printf('the partition %s (PART_ID %d) has the TBL_ID %d, which has no "
      "row in TBLS', p.PART_NAME, p.PART_ID, p.TBL_ID), printf('PART_ID %d has no name', p.PART_ID)) "
      "FROM PARTITIONS p LEFT JOIN SDS s ON s.SD_ID = p.SD_ID "
      "WHERE coalesce(p.PART_NAME, '') = '' OR NOT EXISTS (SELECT 1 FROM TBLS t WHERE t.TBL_ID = p.TBL_ID)",
      {}, dangling));
  return health;
}

}  // namespace hivemend
