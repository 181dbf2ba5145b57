#include "scan/value_search.h"

#include <algorithm>

#include "engines/damage.h"
#include "formats/data_file.h"
#include "scan/full_read.h"

namespace hivemend {
namespace {

constexpr std::size_t kFilesSearchedAtOnce = 256;

/// One column that one engine may misread.
struct Suspect {
  const Binding* binding = nullptr;
  const ColumnBinding* column = nullptr;
  std::size_t field = 0;
};

void SearchRow(const std::vector<Suspect>& suspects, const Values& row, std::vector<MisreadValues>& found) {
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const auto& [binding, column, field] = suspects[i];
    if (field >= row.size() || row[field].IsNull() || !IsMisreadOrUnknown(*binding, *column, row)) continue;
    if (found[i].misread++ >= MisreadValues::kMaxRows) continue;
    const std::optional<std::string_view> bytes = BytesOf(row[field]);
    found[i].rows.emplace_back(row.size())[field] = bytes ? Value{std::string(*bytes)} : row[field];
  }
}

Result<std::vector<MisreadValues>> SearchFile(const ScanContext& context, const Layout& layout,
                                              const std::vector<Suspect>& suspects, const std::string& location) {
  const Resolver& resolver = context.warehouse.resolver();
  std::vector<MisreadValues> found(suspects.size());
  if (context.options.depth < Depth::kData) {
    HM_ASSIGN(const std::unique_ptr<InputFile> file, resolver.Resolve(location).and_then(&Address::Open));
    HM_ASSIGN(const std::vector<Values> bounds, ReadBounds(*file, layout.traits.container));
    for (const Values& row : bounds) SearchRow(suspects, row, found);
    return found;
  }
  std::uint64_t rows = 0;
  HM_TRY(ReadEveryRow(resolver, location, layout.format, layout.traits, [&](const Values& row) {
    if (++rows > 1 || !layout.traits.has_other_header) SearchRow(suspects, row, found);
    return Status();
  }));
  for (MisreadValues& each : found) each.read = rows;
  return found;
}

void AddFile(const FileReference& file, MisreadValues found, MisreadValues& sum) {
  if (found.misread == 0) return;
  if (sum.misread == 0) sum.example = file.location;
  sum.misread += found.misread;
  sum.read += found.read;
  Append(sum.partitions, file.partition);
  found.rows.resize(std::min(found.rows.size(), MisreadValues::kMaxRows - sum.rows.size()));
  std::ranges::move(found.rows, std::back_inserter(sum.rows));
}

void SearchLayout(const ScanContext& context, const TableFacts& facts, Layout& layout, UncheckedList& unchecked) {
  const std::vector<FileReference> files = std::exchange(layout.every_file, {});
  std::vector<Binding> bindings;
  bindings.reserve(context.options.engines.size());
  std::vector<Suspect> suspects;
  std::vector<MisreadValues> sums;
  for (const EngineProfile& engine : context.options.engines) {
    const TableReading reading = ReadTableAs(engine, facts.table, facts.avro_schema);
    const Binding& binding =
        bindings.emplace_back(Bind({engine, facts.table, reading, *layout.storage}, layout.traits));
    for (const ColumnBinding& column : binding.columns) {
      if (!column.source || !CanHarm(column, binding) || column.Obstacle() != nullptr) continue;
      suspects.push_back({&binding, &column, *column.source});
      sums.push_back({engine.name});
    }
  }
  for (std::size_t first = 0; !suspects.empty() && first < files.size(); first += kFilesSearchedAtOnce) {
    std::vector<Result<std::vector<MisreadValues>>> found(std::min(kFilesSearchedAtOnce, files.size() - first));
    context.workers.ForEach(found.size(), [&](std::size_t i) {
      found[i] = SearchFile(context, layout, suspects, files[first + i].location);
    });
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!found[i])
        unchecked.Add(files[first + i].location, "its values could not be judged: " + found[i].error().message);
      for (std::size_t suspect = 0; found[i] && suspect < sums.size(); ++suspect)
        AddFile(files[first + i], std::move((*found[i])[suspect]), sums[suspect]);
    }
  }
  std::erase_if(sums, [](const MisreadValues& each) { return each.misread == 0; });
  layout.misread_values = std::move(sums);
}

}  // namespace

bool IsSearched(const Layout& layout, const Table& table, Depth depth) {
  if (!layout.traits.schema) return false;
  if (depth == Depth::kData) return true;
  if (layout.traits.container != Container::kParquet && layout.traits.container != Container::kOrc) return false;
  const Fields& stored = layout.traits.schema->columns;
  for (const Fields* declared : {&table.columns(), &layout.storage->columns->fields}) {
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const Type& type = stored[i].type;
      if (!type.IsNumber()) continue;
      const bool is_in_place = i < declared->size() && (*declared)[i].name == stored[i].name;
      const std::size_t column = is_in_place ? i : FindField(*declared, stored[i].name).value_or(i);
      if (column < declared->size() &&
          (type.encoding == Encoding::kUnsigned || !Widens(type, (*declared)[column].type)))
        return true;
    }
  }
  return false;
}

void SearchValues(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  for (Layout& layout : facts.layouts) {
    const bool is_decodable = layout.counts.decimals_lost == 0 && layout.traits.other_delimiter.empty();
    if (!layout.every_file.empty() && layout.HasRows() && is_decodable) SearchLayout(context, facts, layout, unchecked);
  }
}

}  // namespace hivemend
