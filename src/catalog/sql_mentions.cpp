#include "catalog/sql_mentions.h"

#include <algorithm>
#include <array>

namespace hivemend {
namespace {

struct Source {
  std::string_view table;
  std::string_view query;  ///< Gives TBL_ID, the parameter's name and the text. {0} tests `column` for a slash.
  std::string_view column = "PARAM_VALUE";
};

constexpr auto kSources = std::to_array<Source>({
    {"TABLE_PARAMS", "SELECT TBL_ID, PARAM_KEY, PARAM_VALUE FROM TABLE_PARAMS WHERE {0}"},
    {"SERDE_PARAMS",
     "SELECT DISTINCT o.TBL_ID, x.PARAM_KEY, x.PARAM_VALUE "
     "FROM (SELECT TBL_ID, SD_ID FROM TBLS UNION ALL SELECT TBL_ID, SD_ID FROM PARTITIONS) o "
     "CROSS JOIN SDS s ON s.SD_ID = o.SD_ID CROSS JOIN SERDE_PARAMS x ON x.SERDE_ID = s.SERDE_ID "
     "WHERE {0}"},
    {"PARTITION_PARAMS",
     "SELECT DISTINCT p.TBL_ID, x.PARAM_KEY, x.PARAM_VALUE FROM PARTITIONS p "
     "CROSS JOIN PARTITION_PARAMS x ON x.PART_ID = p.PART_ID WHERE {0}"},
    // A partition that lies in what looks like a job's scratch directory.
    {"PARTITIONS",
     "SELECT p.TBL_ID, '', s.LOCATION FROM PARTITIONS p CROSS JOIN SDS s ON s.SD_ID = p.SD_ID "
     "WHERE instr(s.LOCATION, '/_') OR instr(s.LOCATION, '/.')",
     ""},
    {"SD_PARAMS", "SELECT DISTINCT 0, PARAM_KEY, PARAM_VALUE FROM SD_PARAMS WHERE {0}"},
    {"DATABASE_PARAMS", "SELECT 0, PARAM_KEY, PARAM_VALUE FROM DATABASE_PARAMS WHERE {0}"},
    {"INDEX_PARAMS", "SELECT 0, PARAM_KEY, PARAM_VALUE FROM INDEX_PARAMS WHERE {0}"},
    {"TBLS", "SELECT TBL_ID, 'query', VIEW_EXPANDED_TEXT FROM TBLS WHERE {0}", "VIEW_EXPANDED_TEXT"},
    {"TBLS", "SELECT TBL_ID, 'query', VIEW_ORIGINAL_TEXT FROM TBLS WHERE {0}", "VIEW_ORIGINAL_TEXT"},
    {"COLUMNS_V2",
     "SELECT DISTINCT coalesce(t.TBL_ID, 0), 'comment of a column', c.COMMENT FROM COLUMNS_V2 c LEFT JOIN (SELECT "
     "TBL_ID, CD_ID FROM TBLS "
     "JOIN SDS USING (SD_ID) UNION SELECT TBL_ID, CD_ID FROM PARTITIONS JOIN SDS USING (SD_ID)) t USING (CD_ID) WHERE "
     "{0}",
     "COMMENT"},
    {"DBS", "SELECT 0, 'comment of a database', \"DESC\" FROM DBS WHERE {0}", "DESC"},
    {"HIVEMEND_TEXTS", "SELECT 0, WHAT, TEXT FROM HIVEMEND_TEXTS", ""},
    {"SKEWED_COL_VALUE_LOC_MAP", "SELECT 0, 'skewed location', LOCATION FROM SKEWED_COL_VALUE_LOC_MAP", ""},
    {"FUNC_RU", "SELECT 0, 'function resource', RESOURCE_URI FROM FUNC_RU", ""},
    {"IDXS", "SELECT 0, 'index location', s.LOCATION FROM IDXS i JOIN SDS s ON s.SD_ID = i.SD_ID", ""},
});

}  // namespace

Status ReadMentions(SqlSession& session, const CatalogReader::MentionVisitor& visit) {
  for (const Source& source : kSources) {
    if (source.column.empty() ? !session.schema().Has(source.table)
                              : !session.schema().Has(source.table, source.column))
      continue;
    const std::string has_slash =
        fmt::format(R"((instr("{0}", '/') OR "{0}" LIKE '%!%2F%' ESCAPE '!' OR "{0}" LIKE '%u002F%'))", source.column);
    HM_TRY(session.Query(ReplaceAll(source.query, "{0}", has_slash), {},
                         [&](const SqlRow& row) { visit(row.Integer(0), row.Text(1), row.Text(2)); }));
  }
  return {};
}

bool IsReadForMentions(std::string_view upper_case_name) {
  return upper_case_name == "FUNCS" || std::ranges::contains(kSources, upper_case_name, &Source::table);
}

}  // namespace hivemend
