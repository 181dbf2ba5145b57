#include "report/difference_report.h"

#include "base/wording.h"
#include "model/shown_parameters.h"
#include "report/plan_text.h"
#include "report/report_json.h"
#include "report/report_text.h"

namespace hivemend {
namespace {

std::string_view HowItDiffers(const Transition& change) {
  return change.from.empty() ? "added" : change.to.empty() ? "removed" : "changed";
}

Json FieldJson(const std::string& field, const State& state) {
  const std::optional<std::string_view> value = FieldOf(state, field);
  if (!value) return {};
  const bool hidden = !MayBeShown(field, *value) || field.starts_with(state::kStatistics);
  return hidden ? Json(ValueWords(field, value)) : ToJson(State{{field, std::string(*value)}})[field];
}

}  // namespace

Json ToJson(const Differences& differences) {
  Json::Array changes;
  for (const auto& [database, table, change, is_harmful] : differences.changes) {
    Json::Array fields;
    for (const std::string& field : change.Changed()) {
      if (field != state::kExists)
        fields.emplace_back(Json::Object{
            {"field", field}, {"before", FieldJson(field, change.from)}, {"after", FieldJson(field, change.to)}});
    }
    changes.emplace_back(Json::Object{{"change", HowItDiffers(change)},
                                      {"database", table.empty() ? database : SplitTableName(table).first},
                                      {"table", Json::StringOrNull(table)},
                                      {"partition", Json::StringOrNull(change.item)},
                                      {"fields", std::move(fields)},
                                      {"harmful", is_harmful}});
  }
  Json::Array findings;
  for (const Finding& finding : differences.findings) findings.push_back(ToJson(finding));
  return Json::Object{{"format_version", 1},
                      {"changes", std::move(changes)},
                      {"engines", differences.engines},
                      {"findings", std::move(findings)},
                      {"not_compared", differences.not_compared}};
}

void WriteDifferences(Page& page, const Differences& differences) {
  const std::vector<Difference>& changes = differences.changes;
  for (auto at = changes.begin(); at != changes.end();) {
    const Difference& first = *at;
    Strings items;
    // A cascade changes every partition alike.
    for (; at != changes.end() && at->table == first.table && at->database == first.database &&
           at->change.item.empty() == first.change.item.empty() && at->change.from == first.change.from &&
           at->change.to == first.change.to;
         ++at)
      items.push_back(at->change.item);
    page.Line({{std::string(HowItDiffers(first.change)), Style::kYellow},
               " ",
               {first.table.empty() ? "database " + first.database : first.table, Style::kBold},
               first.change.item.empty() ? "" : " " + ItemsWords(items),
               {first.is_harmful ? " (harmful)" : "", Style::kRed}});
    page.Grid(FieldLines(first.change.from, first.change.to));
  }
  if (!differences.findings.empty()) page.Line();
  Strings harmed;
  for (Finding finding : differences.findings) {
    finding.command.clear();
    WriteFinding(page, finding, "");
    if (harmed.empty() || harmed.back() != finding.table) harmed.push_back(finding.table);
  }
  if (!harmed.empty())
    page.Line(
        {fmt::format("The changes harm {}, as {} read older files. `hivemend check --since OLD` looks at the files.",
                     Count(harmed.size(), "table"), Join(differences.engines, ", "))});
  for (const std::string& gap : differences.not_compared) page.Line({{"not compared: ", Style::kDim}, gap});
  page.Line({{changes.empty() ? "No differences." : Count(changes.size(), "difference") + ".", Style::kBold}});
}

}  // namespace hivemend
