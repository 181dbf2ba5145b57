#include "catalog/sql_mentions.h"

#include <algorithm>
#include <array>

namespace hivemend {
namespace {

struct Source {
  std::string_view table;
  std::string_view query;  ///< Gives TBL_ID, the parameter's name and the text.
};

constexpr auto kSources = std::to_array<Source>({
    {"TABLE_PARAMS", "SELECT TBL_ID, PARAM_KEY, PARAM_VALUE FROM TABLE_PARAMS WHERE instr(PARAM_VALUE, '/')"},
    {"SERDE_PARAMS",
     "SELECT DISTINCT o.TBL_ID, x.PARAM_KEY, x.PARAM_VALUE "
     "FROM (SELECT TBL_ID, SD_ID FROM TBLS UNION ALL SELECT TBL_ID, SD_ID FROM PARTITIONS) o "
     "CROSS JOIN SDS s ON s.SD_ID = o.SD_ID CROSS JOIN SERDE_PARAMS x ON x.SERDE_ID = s.SERDE_ID "
     "WHERE instr(x.PARAM_VALUE, '/')"},
    {"PARTITION_PARAMS",
     "SELECT DISTINCT p.TBL_ID, x.PARAM_KEY, x.PARAM_VALUE FROM PARTITIONS p "
     "CROSS JOIN PARTITION_PARAMS x ON x.PART_ID = p.PART_ID WHERE instr(x.PARAM_VALUE, '/')"},
    // A partition that lies in what looks like a job's scratch directory.
    {"PARTITIONS",
     "SELECT p.TBL_ID, '', s.LOCATION FROM PARTITIONS p CROSS JOIN SDS s ON s.SD_ID = p.SD_ID "
     "WHERE instr(s.LOCATION, '/_') OR instr(s.LOCATION, '/.')"},
    {"SD_PARAMS", "SELECT DISTINCT 0, PARAM_KEY, PARAM_VALUE FROM SD_PARAMS WHERE instr(PARAM_VALUE, '/')"},
    {"DATABASE_PARAMS", "SELECT 0, PARAM_KEY, PARAM_VALUE FROM DATABASE_PARAMS WHERE instr(PARAM_VALUE, '/')"},
    {"SKEWED_COL_VALUE_LOC_MAP", "SELECT 0, 'skewed location', LOCATION FROM SKEWED_COL_VALUE_LOC_MAP"},
    {"FUNC_RU", "SELECT 0, 'function resource', RESOURCE_URI FROM FUNC_RU"},
    {"IDXS", "SELECT 0, 'index location', s.LOCATION FROM IDXS i JOIN SDS s ON s.SD_ID = i.SD_ID"},
});

}  // namespace

Status ReadMentions(SqlSession& session, const CatalogReader::MentionVisitor& visit) {
  for (const Source& source : kSources) {
    if (!session.schema().Has(source.table)) continue;
    HM_TRY(session.Query(std::string(source.query), {},
                         [&](const SqlRow& row) { visit(row.Integer(0), row.Text(1), row.Text(2)); }));
  }
  return {};
}

bool IsReadForMentions(std::string_view upper_case_name) {
  return std::ranges::contains(kSources, upper_case_name, &Source::table);
}

}  // namespace hivemend
