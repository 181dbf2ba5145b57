#include "repair/proof/sample_rows.h"

#include <algorithm>
#include <ranges>

#include "engines/table_reading.h"
#include "model/location.h"
#include "whatif/sample_row.h"

namespace hivemend {
namespace {

Json RowIn(const EngineProfile& engine, const TableFacts& facts, const std::string& partition, const ValueGroup& sample,
           const Values& row) {
  const bool looks_there =
      facts.table.IsPartitioned() ||
      Contains(ReadTableAs(engine, facts.table, facts.avro_schema).locations, facts.DataLocation());
  const auto layout = std::ranges::find_if(facts.layouts, [&](const Layout& each) {
    return !each.samples.empty() && each.samples[0].example == sample.example &&
           std::ranges::any_of(each.partitions, [&](std::uint32_t i) { return facts.partitions[i].name == partition; });
  });
  return looks_there && layout != facts.layouts.end() ? RowAsRead(engine, facts, *layout, row) : "no such row";
}

Json RawRow(const Layout& layout, const Values& row) {
  const Fields& fields = layout.traits.schema->columns;
  const Json cells = RowToJson(row, fields);
  Json::Object named;
  for (const Json& cell : cells.Items())
    named.emplace_back(
        named.size() < fields.size() ? fields[named.size()].name : fmt::format("field {}", named.size() + 1), cell);
  return named;
}

}  // namespace

Json RowOfTwoScans(const Engines& engines, const TableFacts& before, const TableFacts& after) {
  const auto sampled = [](const TableFacts& facts, std::string_view name) -> const Layout* {
    const auto found = std::ranges::find_if(facts.layouts, [&](const Layout& each) {
      return !each.samples.empty() && (name.empty() || BaseName(each.samples[0].example) == name);
    });
    return found == facts.layouts.end() ? nullptr : &*found;
  };
  const Layout* const was = sampled(before, "");
  const Layout* const is = sampled(after, was == nullptr ? "" : BaseName(was->samples[0].example));
  if (is == nullptr) return {};
  Json::Array rows;
  for (const EngineProfile& engine : engines) {
    rows.emplace_back(
        Json::Object{{"engine", engine.name},
                     {"before", was == nullptr ? Json() : RowAsRead(engine, before, *was, was->samples[0].rows.at(0))},
                     {"after", RowAsRead(engine, after, *is, is->samples[0].rows.at(0))}});
  }
  return Json::Object{{"partition", Json::StringOrNull(after.partitions.at(is->samples[0].partitions.at(0)).name)},
                      {"file", is->samples[0].example},
                      {"raw", RawRow(*is, is->samples[0].rows.at(0))},
                      {"engines", std::move(rows)}};
}

Json RowBeforeAndAfter(Draft& draft, const std::vector<const PlanStep*>& steps) {
  constexpr std::size_t kRowsTried = 20;
  for (const PlanStep* step : std::views::reverse(steps)) draft.Apply(*step, Direction::kBack);
  const TableFacts before = draft.Examine().facts;
  for (const PlanStep* step : steps) draft.Apply(*step);
  const TableFacts after = draft.Examine().facts;
  Json first;
  for (const Layout& layout : after.layouts) {
    if (layout.samples.empty() || !layout.traits.schema) continue;
    const ValueGroup& sample = layout.samples[0];
    const auto holder = std::ranges::find_if(
        layout.partitions, [&](std::uint32_t i) { return IsWithin(sample.example, after.LocationOf(i)); });
    if (holder == layout.partitions.end()) continue;
    const std::string& partition = after.partitions[*holder].name;
    for (const Values& row : sample.rows | std::views::take(kRowsTried)) {
      Json::Array engines;
      bool differs = false;
      for (const EngineProfile& engine : draft.options().engines) {
        const Json& both = engines.emplace_back(Json::Object{{"engine", engine.name},
                                                             {"before", RowIn(engine, before, partition, sample, row)},
                                                             {"after", RowIn(engine, after, partition, sample, row)}});
        differs = differs || both["before"].Dump() != both["after"].Dump();
      }
      Json shown = Json::Object{{"partition", Json::StringOrNull(partition)},
                                {"file", sample.example},
                                {"raw", RawRow(layout, row)},
                                {"engines", std::move(engines)}};
      if (differs) return shown;
      if (first.IsNull()) first = std::move(shown);
    }
  }
  return first;
}

}  // namespace hivemend
