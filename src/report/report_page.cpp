#include "report/report_page.h"

#include "report/report_json.h"
#include "types/datetime.h"

namespace hivemend {

std::string ToHtml(const Report& report, const TableDetails& tables, const Json& fixes, const Json& rules) {
  Json::Object details;
  for (const auto& [name, table] : tables)
    details.emplace_back(name, Json::Object{{"owner", table.owner}, {"picture", table.picture}});
  const Json data = Json::Object{{"report", ToJson(report)},
                                 {"tables", std::move(details)},
                                 {"fixes", fixes},
                                 {"rules", rules},
                                 {"made_at", Timestamp{Now()}.ToString()}};
  // With no "<" in it, no name can end its element. The page's script makes only text of it.
  return ReplaceAll(ReportPageTemplate(), "THE_DATA", ReplaceAll(data.Dump(), "<", "\\u003c"));
}

}  // namespace hivemend
