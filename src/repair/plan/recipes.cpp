#include "repair/plan/recipes.h"

#include <algorithm>
#include <ranges>

#include "base/wording.h"
#include "formats/rewrite_file.h"
#include "formats/schema_cache.h"
#include "rules/analysis/intent.h"

namespace hivemend {
namespace {

bool IsUnchanged(const Fields& stored, const ColumnMapping& mapping, bool compares_names) {
  for (std::size_t i = 0; i < mapping.size(); ++i) {
    const ColumnSource& source = mapping[i];
    if (source.from != i || source.becomes || (compares_names && source.name != stored[i].name) ||
        (!source.children.empty() && !IsUnchanged(stored[i].type.children, source.children, true)))
      return false;
  }
  return mapping.size() == stored.size();
}

/// The first lines tell how many fields a file has, and later ones may have more.
Fields WithLastFields(const FileBatch& batch, const Fields& columns) {
  Fields stored = batch.truth;
  const Strings order = batch.stated != nullptr ? batch.stated->columns : NamesOf(columns);
  while (stored.size() < order.size() && !FindField(stored, order[stored.size()])) {
    const std::optional<std::size_t> column = FindField(columns, order[stored.size()]);
    stored.push_back(column ? columns[*column] : Field{kNoColumn});
  }
  return stored;
}

/// Adds "OLD=NEW" for what looks like a rename, and is not confirmed.
void FindRenames(const Fields& stored, const Fields& declared, const ColumnMapping& mapping, const std::string& above,
                 Kind parent, const MappingWishes& wishes, Strings& renames) {
  const Intent intent = IntendedSources(declared, stored);
  for (std::size_t i = 0; i < declared.size(); ++i) {
    // An engine that goes by position takes a column of any type for the one in its place.
    const bool is_stranger =
        i < stored.size() && !FindField(declared, stored[i].name) && !std::ranges::contains(intent, i);
    const std::optional<std::size_t> source = mapping[i].from.or_else([&] { return intent[i]; }).or_else([&] {
      return is_stranger ? std::optional(i) : std::nullopt;
    });
    if (!source) continue;
    const Field& old = stored[*source];
    const std::string path = ChildPath(above, parent, old.name);
    if (!mapping[i].from && !wishes.renamed.contains(Lower(path))) renames.push_back(path + "=" + declared[i].name);
    if (!mapping[i].children.empty())
      FindRenames(old.type.children, declared[i].type.children, mapping[i].children, path, old.type.kind, wishes,
                  renames);
  }
}

/// The path in the new file of one in the old; empty if it is dropped. `source` gets its last part.
std::string MappedPath(const Fields& stored, const ColumnMapping& mapping, const std::string& wanted,
                       const std::pair<std::string, std::string>& above, Kind parent, const ColumnSource*& source) {
  for (const ColumnSource& each : mapping) {
    if (!each.from) continue;
    const Field& old = stored[*each.from];
    const std::pair paths(ChildPath(above.first, parent, old.name), ChildPath(above.second, parent, each.name));
    if (!wanted.starts_with(paths.first)) continue;
    const std::string rest = wanted.substr(paths.first.size());
    if (!rest.empty() && rest[0] != '.' && rest[0] != '[') continue;
    source = &each;
    if (rest.empty() || each.children.empty()) return paths.second + rest;
    return MappedPath(old.type.children, each.children, wanted, paths, old.type.kind, source);
  }
  return "";
}

std::string MappedPath(const BatchRewrite& batch, const DecimalAudit& audit, const ColumnSource*& source) {
  return MappedPath(batch.batch->layout->traits.schema->columns, batch.mapping, audit.column, {}, Kind::kStruct,
                    source);
}

void FindOrderObstacle(const TablePlanner& planner, BatchRewrite& rewrite) {
  const FileBatch& batch = *rewrite.batch;
  const std::size_t fields = batch.truth.size();
  if (batch.grade == Grade::kSuspected) {
    rewrite.obstacle = kOrderUnproved;
    rewrite.request = StatementFor(planner.scanned, planner.batches, batch);
  } else if (batch.stated != nullptr && batch.stated->columns.size() < fields) {
    rewrite.obstacle =
        fmt::format("--file-columns names {}, and {} has {}; write {} for one that belongs to no column",
                    Count(batch.stated->columns.size(), "field"), batch.files[0].location, fields, kNoColumn);
  }
  const auto is_there = [&](const ColumnSource& source) { return source.from.value_or(fields) < fields; };
  if (rewrite.obstacle.empty() && batch.layout->format.serde == Serde::kOpenCsv &&
      !std::ranges::is_partitioned(rewrite.mapping, is_there))
    rewrite.obstacle = "its lines lack a field, and CSV has no NULL to put before the next one";
}

std::string UnfitValue(const BatchRewrite& rewrite) {
  for (const ValueGroup& group : rewrite.batch->samples) {
    for (const Values& row : group.rows) {
      if (const Result<Values> mapped = MappedRow(row, rewrite.stored, rewrite.mapping); !mapped)
        return fmt::format("a rewrite would lose values, as in {}: {}", group.example, mapped.error().message);
    }
  }
  return "";
}

/// As the library encodes it.
void SetEncodings(Fields& written, const ColumnMapping& mapping) {
  for (std::size_t i = 0; i < mapping.size(); ++i) {
    Type& type = written[i].type;
    if (mapping[i].becomes && type.kind == Kind::kDecimal) type.encoding = Encoding::kFixedBytes;
    if (mapping[i].becomes && type.kind == Kind::kTimestamp) type.encoding = Encoding::kInt96;
    if (mapping[i].becomes && type.IsText()) type = Type::Of(Kind::kString);
    SetEncodings(type.children,
                 mapping[i].becomes ? ColumnMapping(type.children.size(), mapping[i]) : mapping[i].children);
  }
}

}  // namespace

bool BatchRewrite::ChangesAnything() const {
  const Layout& layout = *batch->layout;
  // Spark refuses positional ORC that has more columns than the table, and reads it once they have names.
  return layout.HasRows() && (!IsUnchanged(stored, mapping, layout.traits.schema->named) ||
                              (batch->IsPositional() && layout.format.HasSchema() && keeps_undeclared));
}

bool BatchRewrite::HasLostDecimals() const { return !LostColumnsOf(*this).empty(); }

Strings LostColumnsOf(const BatchRewrite& batch) {
  Strings paths;
  for (const DecimalAudit& audit : batch.batch->layout->traits.decimals) {
    const ColumnSource* source = nullptr;
    const std::string path =
        audit.verdict == DecimalAudit::Verdict::kValuesLost ? MappedPath(batch, audit, source) : "";
    if (!path.empty()) paths.push_back(Lower(path));
  }
  return paths;
}

FileGroup BatchRewrite::Written() const {
  Layout layout = *batch->layout;
  layout.examples = {{0, batch->files.at(0).location}};
  layout.partitions.clear();
  layout.samples.clear();
  if (mapping.empty()) return {std::move(layout)};
  const bool is_text = !layout.format.HasSchema();
  Fields truth = WrittenAs(stored, mapping);
  if (layout.format.serde == Serde::kParquet) SetEncodings(truth, mapping);
  layout.traits.schema =
      std::make_shared<FileSchema>(is_text ? PositionalSchema(truth.size(), Encoding::kText) : FileSchema{truth});
  layout.known = {truth, NamesOf(truth)};
  layout.all_null.clear();
  for (const ColumnSource& source : mapping) {
    const std::vector<bool>& before = batch->layout->all_null;
    layout.all_null.push_back(source.from.value_or(SIZE_MAX) >= batch->truth.size() ||
                              (source.from < before.size() && before[source.from.value_or(0)]));
  }
  std::erase_if(layout.traits.decimals, [&](DecimalAudit& audit) {
    const ColumnSource* source = nullptr;
    audit.column = MappedPath(*this, audit, source);
    return audit.column.empty() || source->becomes;
  });
  layout.counts.decimals_counted = layout.counts.decimals_lost = 0;
  for (const ValueGroup& group : batch->samples | std::views::take(1)) {
    ValueGroup& sample = layout.samples.emplace_back(ValueGroup{.example = group.example});
    for (const Values& row : group.rows) {
      Values& mapped = sample.rows.emplace_back(MappedRow(row, stored, mapping).value_or(Values()));
      if (is_text) std::ranges::replace_if(mapped, &Value::IsNull, Value{layout.format.text.null_text});
    }
  }
  return {std::move(layout)};
}

BatchRewrite RewriteOfBatch(const TablePlanner& planner, const FileBatch& batch, const Fields& declared,
                            MappingWishes wishes) {
  const std::string obstacle = RewriteObstacle(batch.layout->format, batch.layout->traits);
  return MappingOfBatch(
      planner, batch, declared, std::move(wishes),
      obstacle.empty() ? "" : fmt::format("{} cannot be rewritten: {}", batch.files.at(0).location, obstacle));
}

BatchRewrite MappingOfBatch(const TablePlanner& planner, const FileBatch& batch, const Fields& declared,
                            MappingWishes wishes, std::string obstacle) {
  const Layout& layout = *batch.layout;
  // Positional fields already go by the names that their columns have now.
  if (batch.IsPositional())
    std::erase_if(wishes.renamed, [&](const auto& each) { return FindField(declared, each.first).has_value(); });
  BatchRewrite rewrite{.batch = &batch, .stored = batch.truth, .obstacle = std::move(obstacle)};
  if (batch.truth.empty()) return rewrite;
  if (layout.format.container == Container::kText)
    rewrite.stored = WithLastFields(batch, planner.scanned.table.columns());
  rewrite.mapping = MapColumns(layout.format.container, rewrite.stored, declared, wishes);
  rewrite.keeps_undeclared = rewrite.mapping.size() > declared.size();
  if (!rewrite.obstacle.empty() || !layout.HasRows()) return rewrite;
  if (const std::string name = NameTakenTwice(rewrite.mapping); !name.empty()) {
    rewrite.obstacle = fmt::format("{} would have two columns called {}. To drop the existing one, confirm it",
                                   layout.examples.at(0).location, name);
    rewrite.request = "--renamed " + ShellQuoted(fmt::format("{}={}", name, kNoColumn));
    return rewrite;
  }
  if (!layout.traits.schema->named) FindOrderObstacle(planner, rewrite);
  // A rename shows by its place in the table's present order.
  const Fields& present = planner.draft.table().columns();
  Strings renames;
  if (layout.format.HasSchema() && rewrite.obstacle.empty()) {
    MappingWishes said = wishes;
    // Some writers store the partition keys too, after the last column that they knew.
    for (const Field& key : planner.scanned.table.keys()) said.renamed.emplace(key.name, kNoColumn);
    for (const Field& field : layout.traits.schema->named ? Fields() : rewrite.stored)
      said.renamed.emplace(Lower(field.name), kNoColumn);
    FindRenames(rewrite.stored, present, MapColumns(layout.format.container, rewrite.stored, present, wishes), "",
                Kind::kStruct, said, renames);
  }
  for (const std::string& rename : renames) {
    rewrite.obstacle = fmt::format(
        "a column of the files seems to have been renamed, but dropping it and adding another looks the same. If it "
        "was dropped, write {} for its new name, or its old one to keep it in the files; if not, confirm it",
        kNoColumn);
    rewrite.request += (rewrite.request.empty() ? "--renamed " : " --renamed ") + ShellQuoted(rename);
  }
  if (rewrite.obstacle.empty()) rewrite.obstacle = UnfitValue(rewrite);
  return rewrite;
}

Strings PartitionsOf(const TableFacts& facts, const FileBatch& batch, const Strings& among) {
  Strings names;
  for (const std::uint32_t partition : batch.partitions) {
    if (std::ranges::binary_search(among, facts.partitions[partition].name))
      names.push_back(facts.partitions[partition].name);
  }
  return names;
}

std::vector<RewriteRecipe> RecipesOf(const TableFacts& facts, const std::vector<BatchRewrite>& batches,
                                     const Strings& partitions) {
  std::vector<RewriteRecipe> recipes;
  std::map<std::string, std::size_t> numbers;
  for (const BatchRewrite& each : batches) {
    const Layout& layout = *each.batch->layout;
    const Strings own = PartitionsOf(facts, *each.batch, partitions);
    if (own.empty() || each.mapping.empty()) continue;
    const FileSchema& schema = *layout.traits.schema;
    const std::string key = NameOf(layout.format) + ToString(schema.columns) + Join(NamesOf(each.stored), ",");
    if (numbers.try_emplace(key, recipes.size()).second)
      recipes.push_back({.format = NameOf(layout.format),
                         .file_columns = ToString(schema.columns),
                         .is_named = schema.named,
                         .width = each.stored.size(),
                         .mapping = each.mapping});
    RewriteRecipe& recipe = recipes[numbers.at(key)];
    recipe.partitions.append_range(own);
    for (const FileReference& file : schema.named ? std::span<const FileReference>() : each.batch->files) {
      if (std::ranges::binary_search(partitions, facts.partitions[file.partition].name))
        recipe.files.push_back(file.location);
    }
  }
  std::map<std::pair<std::string_view, std::string_view>, int> rivals;
  for (RewriteRecipe& recipe : recipes) {
    std::ranges::sort(recipe.files);
    SortUnique(recipe.partitions);
    for (const std::string& partition : recipe.partitions) ++rivals[{recipe.file_columns, partition}];
  }
  for (RewriteRecipe& recipe : recipes) {
    if (std::ranges::all_of(recipe.partitions,
                            [&](const std::string& each) { return rivals.at({recipe.file_columns, each}) == 1; }))
      recipe.files.clear();
  }
  return recipes;
}

}  // namespace hivemend
