#include <algorithm>

#include "rules/rule.h"

namespace hivemend::timestamp_ambiguous {
namespace {

constexpr std::string_view kManual = R"(
Hive and Spark shift a Parquet timestamp to UTC on writing, and other writers store the wall clock. On a cluster that
is not in UTC, files of both kinds in one table read hours apart. The intended zone cannot be proved from the files, so
a mix of physical types, of recorded writer zones, or of such writers is a note.

When the cluster's zone is [known](../engines.md#as-a-cluster-runs-them), it is a warning if an engine shifts a
timestamp that is marked as a wall clock, as pandas and DuckDB write it, or if only some chosen engines shift one.

**What to do.** Compare a known row from each kind of file. Write the table with one engine, or run the cluster in
UTC.
)";

void FindTimestamps(const Fields& fields, Strings& forms) {
  for (const Field& field : fields) {
    if (field.type.IsTimestamp()) AddOnce(forms, field.type.encoding == Encoding::kInt96 ? "INT96" : "INT64");
    FindTimestamps(field.type.children, forms);
  }
}

bool ShiftsToUtc(const Layout& layout) {
  const std::string writer = Lower(layout.traits.writer);
  return writer.starts_with("spark") || (writer.starts_with("parquet-mr") && !writer.contains("trino"));
}

std::string Convention(const Layout& layout) {
  Strings forms;
  if (layout.HasRows() && layout.format.container != Container::kOrc)
    FindTimestamps(layout.traits.schema->columns, forms);
  if (forms.empty()) return "";

  const std::string& zone = layout.traits.writer_zone;
  return fmt::format("{}, {}{}", Listed(forms), ShiftsToUtc(layout) ? "shifted to UTC" : "as the wall clock",
                     zone.empty() ? "" : " in " + zone);
}

/// Adds the engines that show a stored column hours apart from what its writer, or another engine, shows.
bool AddShifts(const TableCase& subject, const Layout& layout, const Field& column, Finding& finding) {
  std::map<std::string, std::string> zones;
  subject.ForEachEngine(*layout.storage, [&](const BindingContext& context) {
    zones[context.engine.name] =
        ZonesOf(context.engine, context.reading.only_format.has_value(), layout.traits).For(column.type);
  });
  const bool any_shifts = std::ranges::any_of(zones, [](const auto& each) { return !each.second.empty(); });
  const bool is_meant_as_stored =
      column.type.is_wall_clock || (column.type.encoding == Encoding::kInt96 && !ShiftsToUtc(layout));
  bool is_any_wrong = false;
  for (const auto& [engine, zone] : zones) {
    if (!any_shifts || zone.empty() == is_meant_as_stored) continue;
    AddEngine(finding, engine, Effect::kWrongValues,
              zone.empty() ? "shows the time in UTC" : "takes the wall clock for UTC, and shifts it to " + zone);
    is_any_wrong = true;
  }
  return is_any_wrong;
}

void CheckShifts(const TableCase& subject, Findings& findings) {
  Finding effects;
  const auto layouts = subject.Layouts([&](const Layout& each) {
    bool is_shifted = false;
    if (!each.HasRows() || each.format.container != Container::kParquet) return false;
    for (const Field& column : each.traits.schema->columns) {
      if (!column.type.IsTimestamp() || !FindField(subject.table.columns(), column.name) ||
          !AddShifts(subject, each, column, effects))
        continue;
      AddOnce(effects.columns, column.name);
      is_shifted = true;
    }
    return is_shifted;
  });
  if (layouts.empty()) return;
  Finding finding = subject.About(layouts, Severity::kWarning);
  finding.engines = std::move(effects.engines);
  finding.engine_details = std::move(effects.engine_details);
  finding.cause = "zone";
  finding.message = fmt::format("in the cluster's time zone, {} in {} {} hours off", Listed(effects.columns),
                                subject.Extent(finding), Agree(effects.columns, "reads", "read"));
  finding.next_step =
      "Write the timestamps as Hive and Spark do: in UTC, as INT96. In pandas, use tz_localize and "
      "use_deprecated_int96_timestamps=True.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  if (std::ranges::any_of(subject.options.engines, [](const EngineProfile& each) { return !each.zone.empty(); }))
    CheckShifts(subject, findings);
  Strings conventions;
  const auto layouts = subject.Layouts([](const Layout& each) { return !Convention(each).empty(); });
  for (const Layout* layout : layouts) AddOnce(conventions, Convention(*layout));
  if (conventions.size() < 2) return;
  Finding finding = subject.About(layouts, Severity::kNote);
  finding.message =
      fmt::format("its timestamps were written in {} ways, which can read hours apart outside UTC", conventions.size());
  finding.evidence.Set("conventions", conventions);
  finding.next_step = "Compare a known row from each kind of file.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "timestamp-ambiguous",
                        .summary = "timestamps written under different conventions",
                        .summary_zh = "时间戳按不同的约定写入",
                        .manual = kManual,
                        .check_table = Check,
                        .traits = {.grouping = Grouping::kByRule}};

}  // namespace hivemend::timestamp_ambiguous
