#include "catalog/glue/glue_versions.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace hivemend {
namespace {

/// A table in Thrift's JSON protocol, with the fields that ParseEvent reads.
std::string AsLogged(const std::string& full_name, const Json& table) {
  const auto typed = [](const char* type, Json value) { return Json(Json::Object{{type, std::move(value)}}); };
  const auto [database, name] = SplitTableName(full_name);
  const Json& storage = table["StorageDescriptor"];
  Json::Array columns{"rec", storage["Columns"].Items().size()};
  for (const Json& column : storage["Columns"].Items())
    columns.emplace_back(Json::Object{{"1", typed("str", column["Name"])}, {"2", typed("str", column["Type"])}});
  // The log goes by this parameter, where Glue goes by the type.
  const Json parameters = GlueTableType(table) == "MANAGED_TABLE" ? table["Parameters"]
                                                                  : WithMember(table["Parameters"], "EXTERNAL", "TRUE");
  return Json(Json::Object{{"1", typed("str", name)},
                           {"2", typed("str", database)},
                           {"4", typed("i32", GlueTime(table["CreateTime"]))},
                           {"7", typed("rec", Json::Object{{"1", typed("lst", std::move(columns))},
                                                           {"2", typed("str", storage["Location"])}})},
                           {"9", typed("map", Json::Array{"str", "str", parameters.Members().size(), parameters})},
                           {"12", typed("str", GlueTableType(table))}})
      .Dump();
}

}  // namespace

Result<std::vector<GlueAlteration>> ReadGlueAlterations(const GlueApi& api, const std::string& table,
                                                        const std::string& name) {
  // A crawler can make one a day, for years. The latest come first.
  constexpr std::size_t kMostVersions = 2000;
  std::map<std::int64_t, Json> versions;
  HM_TRY(api.EachPage("GetTableVersions", AboutGlueTable(table).Set("MaxResults", 100), "TableVersions",
                      [&](const Json::Array& page) {
                        for (const Json& each : page)
                          versions[ParseInteger(each["VersionId"].AsString()).value_or(0)] = each["Table"];
                        return versions.size() < kMostVersions;
                      }));
  std::vector<GlueAlteration> alterations;
  for (const auto& [older, newer] : versions | std::views::pairwise) {
    const Strings changed = Transition{"", StateOfGlueTable(older.second), StateOfGlueTable(newer.second)}.Changed();
    if (std::ranges::all_of(changed, [](const std::string& field) { return IsStatistic(field) || IsStamp(field); }))
      continue;
    const std::int64_t at = GlueTime(newer.second["UpdateTime"]);
    const Json message = Json::Object{{"tableObjBeforeJson", AsLogged(name, older.second)},
                                      {"tableObjAfterJson", AsLogged(name, newer.second)}};
    if (at > 0) alterations.push_back({at, name, newer.first == older.first + 1 ? message.Dump() : ""});
  }
  return alterations;
}

}  // namespace hivemend
