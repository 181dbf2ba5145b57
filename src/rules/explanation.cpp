#include "rules/explanation.h"

#include <algorithm>

#include "base/wording.h"
#include "engines/evaluate.h"
#include "schema/spark_schema.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxLayouts = 20;

Json ColumnsJson(const Fields& fields) {
  Json::Array columns;
  for (const Field& field : fields) {
    columns.emplace_back(Json::Object{
        {"name", field.name}, {"type", field.type.encoding == Encoding::kText ? "text" : ToString(field.type)}});
  }
  return columns;
}

Json ColumnLists(const TableCase& subject) {
  const Table& table = subject.table;
  Json::Array lists;
  std::vector<const Fields*> seen{&table.columns()};
  const auto add = [&](const std::string& title, const Fields& fields, const Strings& partitions = {}) {
    lists.emplace_back(Json::Object{{"title", title}, {"partitions", partitions}, {"columns", ColumnsJson(fields)}});
  };
  add("table", table.columns());
  for (const std::shared_ptr<const StorageDescriptor>& storage : subject.facts.storages) {
    const Fields& fields = storage->columns->fields;
    if (std::ranges::any_of(seen, [&](const Fields* each) { return SameFields(*each, fields); })) continue;
    seen.push_back(&fields);
    const Finding extent = subject.About(subject.Partitions([&](const PartitionFacts& each) {
      return SameFields(each.storage->columns->fields, fields);
    }),
                                         Severity::kNote);
    add(fmt::format("{}, from {}", Count(extent.partition_count, "partition"), extent.partitions.at(0)), fields,
        extent.partitions);
  }
  if (const std::optional<SparkSchema> spark = ReadSparkSchema(table.parameters).value_or(std::nullopt))
    add("Spark's properties", spark->columns);
  if (const std::optional<Fields> rival = ColumnsProperty(table.parameters, table.columns()))
    add("table parameters", *rival);
  if (const std::optional<Fields> rival = ColumnsProperty(table.storage->serde_parameters, table.columns()))
    add("serde parameters", *rival);
  return lists;
}

std::string SourceName(const FileSample& file_sample, const ColumnBinding& column) {
  const Fields& stored = file_sample.layout->traits.schema->columns;
  return column.source && *column.source < stored.size() ? stored[*column.source].name : "";
}

/// The worst that a column, or anything within it, suffers.
const Symptom* WorstSymptom(const TableCase& subject, const FileSample& file_sample, const std::string& engine,
                            const std::string& column) {
  const Symptom* worst = nullptr;
  for (const Symptom& symptom : subject.symptoms) {
    const bool within = TopLevelName(symptom.column) == column || symptom.column == column;
    if (symptom.file_sample != &file_sample || symptom.engine != engine || !within ||
        symptom.severity == Severity::kNote)
      continue;
    if (worst == nullptr || symptom.effect > worst->effect) worst = &symptom;
  }
  return worst;
}

/// A cell differs when it does not say what the file holds for that column.
bool Differs(const FileSample& file_sample, const Binding& binding, const ColumnBinding& column, const Values& stored,
             bool has_symptom) {
  bool harmed = false;
  static_cast<void>(EvaluateColumn(
      binding, column, stored, [&](const ColumnBinding& leaf, const Value& before, const Result<Value>& after) {
        harmed = harmed || (leaf.stored.encoding != Encoding::kHiveBytes && (!after || !SameMeaning(before, *after)));
      }));
  const bool own_source = column.source && *column.source < file_sample.truth.size() && column.children.empty() &&
                          EqualsIgnoringCase(file_sample.truth[*column.source].name, column.name);
  return harmed || (has_symptom && !own_source);
}

Json EngineView(const TableCase& subject, const FileSample& file_sample, const BindingContext& context,
                std::span<const Values> rows) {
  if (!context.reading.unknown.empty()) return Json::Object{{"unknown", context.reading.unknown}};
  if (const std::optional<Refusal> refusal =
          context.reading.refusal.or_else([&] { return CheckPartitionList(context); })) {
    return Json::Object{{"error", refusal->reason}};
  }
  if (!subject.table.IsPartitioned() && subject.facts.split_path &&
      !Contains(context.reading.locations, subject.table.location)) {
    return Json::Object{{"skipped", "the engine reads the serde's `path` instead"}};
  }
  const Binding binding = Bind(context, file_sample.layout->traits);
  if (binding.refusal) return Json::Object{{"error", binding.refusal->reason}};
  if (!binding.unknown.empty()) return Json::Object{{"unknown", binding.unknown}};
  if (binding.skipped) return Json::Object{{"skipped", "the engine does not read this file"}};
  Json::Array columns;
  for (const ColumnBinding& column : binding.columns) {
    const Symptom* symptom = WorstSymptom(subject, file_sample, context.engine.name, column.name);
    const std::string source = SourceName(file_sample, column);
    const std::string effect = symptom != nullptr ? fmt::format(" ({})", NameOf(symptom->effect)) : "";
    const bool renamed = columns.size() >= subject.table.columns().size() ||
                         !EqualsIgnoringCase(subject.table.columns()[columns.size()].name, column.name);
    columns.emplace_back(
        Json::Object{{"name", Lower(column.name)},
                     {"source", Json::StringOrNull(source)},
                     {"effect", symptom != nullptr ? Json(NameOf(symptom->effect)) : Json()},
                     {"reason", symptom != nullptr ? Json(symptom->reason) : Json()},
                     {"summary", (renamed ? column.name + ": " : "") + (source.empty() ? "NULL" : source + effect)}});
  }
  Json view = Json::Object{{"columns", columns}};
  if (const std::optional<Error> obstacle = ObstacleAtOpen(binding, file_sample.layout->traits))
    return view.Set("error", obstacle->message);
  const bool skips_header =
      binding.format.text.header_lines > 0 && (context.engine.skips_header || binding.format.serde == Serde::kSparkCsv);
  // A header that repeats the column names is no cell, so it is shown without --samples too.
  if (!skips_header && !file_sample.header.empty() && (!rows.empty() || file_sample.layout->traits.has_header)) {
    if (const Result<Values> row = EvaluateRow(binding, {file_sample.header.begin(), file_sample.header.end()}))
      view.Set("extra_row", RowToJson(*row, context.reading.columns));
  }
  Json::Array cells;
  Json::Array differs;
  for (const Values& stored : rows) {
    const Result<Values> row = EvaluateRow(binding, stored);
    if (!row) return view.Set(row.error().kind == ErrorKind::kInvalid ? "error" : "unknown", row.error().message);
    cells.push_back(RowToJson(*row, context.reading.columns));
    Json::Array marks;
    for (const ColumnBinding& column : binding.columns) {
      marks.emplace_back(Differs(file_sample, binding, column, stored, !columns[marks.size()]["effect"].IsNull()));
    }
    differs.emplace_back(std::move(marks));
  }
  return view.Set("rows", std::move(cells)).Set("differs", std::move(differs));
}

/// Engines that do exactly the same are shown once.
Json EngineViews(const TableCase& subject, const FileSample& file_sample, std::span<const Values> rows) {
  std::vector<std::pair<Json, Strings>> groups;
  subject.ForEachEngine(*file_sample.layout->storage, [&](const BindingContext& context) {
    const Json view = EngineView(subject, file_sample, context, rows);
    auto group = std::ranges::find(groups, view.Dump(), [](const auto& each) { return each.first.Dump(); });
    if (group == groups.end()) group = groups.insert(group, {view, {}});
    group->second.push_back(context.engine.name);
  });
  Json::Array views;
  for (auto& [view, engines] : groups) views.push_back(view.Set("engines", engines));
  return views;
}

}  // namespace

Json ExplainLayout(const TableCase& subject, const FileSample& file_sample, std::size_t row_limit) {
  const Layout& layout = *file_sample.layout;
  const FileTraits& file = layout.traits;
  const Finding extent = subject.About(file_sample.partitions, Severity::kNote);
  const std::span<const Values> rows = file_sample.rows.first(std::min(row_limit, file_sample.rows.size()));
  const Fields stored = file.schema ? file.schema->columns : Fields();
  Strings summary{std::string(NameOf(file.container))};
  if (layout.samples.size() < 2) summary.push_back(Count(layout.files, "file"));
  if (!extent.partitions.empty())
    summary.push_back(fmt::format("{} from {}", Count(extent.partition_count, "partition"), extent.partitions[0]));
  if (!file.writer.empty()) summary.push_back("written by " + file.writer);
  if (file.placement.nested) summary.emplace_back("in a sub-directory");
  if (!layout.problem.empty()) summary.push_back(layout.problem);
  if (file_sample.reordering) summary.push_back("likely holds " + Listed(NamesOf(file_sample.truth), 8));
  if (file_sample.recorded != nullptr && !file.schema->named)
    summary.push_back("written when the columns were " + Listed(NamesOf(file_sample.truth), 8));
  Json::Array raw;
  for (const Values& row : rows) raw.push_back(RowToJson(row, stored));
  return Json::Object{{"summary", Join(summary, ", ")},  {"format", NameOf(file.container)},
                      {"codec", NameOf(file.codec)},     {"writer", Json::StringOrNull(file.writer)},
                      {"partitions", extent.partitions}, {"partition_count", extent.partition_count},
                      {"example", file_sample.example},  {"columns", ColumnsJson(stored)},
                      {"rows", std::move(raw)},          {"engines", EngineViews(subject, file_sample, rows)}};
}

Json Explain(const TableCase& subject, std::size_t rows) {
  const Table& table = subject.table;
  const TableFacts& facts = subject.facts;
  const bool has_files = HasPlainFiles(facts.kind) || facts.kind == TableKind::kAcid;
  // Where there are too many to show, the harmed come first.
  std::vector<const FileSample*> shown;
  shown.reserve(subject.file_samples.size());
  for (const FileSample& file_sample : subject.file_samples) shown.push_back(&file_sample);
  if (shown.size() > kMaxLayouts) {
    std::ranges::stable_partition(shown, [&](const FileSample* each) {
      return std::ranges::contains(subject.symptoms, each, &Symptom::file_sample);
    });
    shown.resize(kMaxLayouts);
  }
  Json::Array layouts;
  for (const FileSample* file_sample : shown) layouts.push_back(ExplainLayout(subject, *file_sample, rows));
  return Json::Object{
      {"format_version", 1},
      {"table", table.FullName()},
      {"type", table.type},
      {"kind", NameOf(facts.kind)},
      {"format", has_files ? Json(NameOf(IntendedFormat(table, *table.storage))) : Json()},
      {"owner", Json::StringOrNull(table.owner)},
      {"view_text", Json::StringOrNull(table.view_text)},
      {"partitioned_by", Json::StringOrNull(ToString(table.keys()))},
      {"partition_count", table.IsPartitioned() && has_files ? Json(facts.partitions.size()) : Json()},
      {"location", Json::StringOrNull(table.location)},
      {"location_holds", has_files ? Json(Contents(facts.Totals())) : Json()},
      {"path", Json::StringOrNull(table.spark_path)},
      {"path_holds", facts.split_path ? Json(Contents(facts.split_path->directory)) : Json()},
      {"layouts_not_shown",
       subject.file_samples.size() > shown.size() ? Json(subject.file_samples.size() - shown.size()) : Json()},
      {"column_lists", ColumnLists(subject)},
      {"layouts", std::move(layouts)}};
}

}  // namespace hivemend
