#include "scan/layout_set.h"

#include <algorithm>
#include <bit>

#include "schema/field_shapes.h"

namespace hivemend {
namespace {

std::optional<WrittenUnder> EraOf(const ColumnHistory& history, const Partition& place, const ScannedFile& file) {
  const std::shared_ptr<const FileSchema>& schema = file.facts->traits.schema;
  if (!schema) return std::nullopt;
  // Files that were prepared elsewhere keep their times, so they count from when their partition was added.
  const std::optional<WrittenUnder> under = history.OfFile(std::max(file.listed.modified, place.created), place.name);
  return under && schema->named && under->certainty != WrittenUnder::Certainty::kCertain ? std::nullopt : under;
}

}  // namespace

LayoutSet::Growing& LayoutSet::Find(const StorageDescriptor& storage, const FileFormat& format, const FileFacts& file,
                                    const std::optional<WrittenUnder>& written_under) {
  for (auto [at, end] = by_schema_.equal_range(file.traits.schema.get()); at != end; ++at) {
    Growing& growing = layouts_[at->second];
    if (growing.layout.storage == &storage && growing.layout.traits == file.traits &&
        growing.layout.written_under == written_under)
      return growing;
  }
  by_schema_.emplace(file.traits.schema.get(), layouts_.size());
  const std::size_t columns = file.traits.schema ? file.traits.schema->columns.size() : 0;
  Growing& added = layouts_.emplace_back(Layout{.storage = &storage,
                                                .format = format,
                                                .traits = file.traits,
                                                .all_null = std::vector<bool>(columns, true),
                                                .problem = file.problem,
                                                .written_under = written_under});
  added.lists_files = lists_files_(added.layout);
  return added;
}

bool LayoutSet::IsOfNewSort(Growing& growing, const FileFacts& file) {
  constexpr std::size_t kMaxSorts = 64;
  if (file.field_shapes.empty() || growing.shapes.size() == kMaxSorts) return false;
  if (std::ranges::any_of(growing.shapes, [&](std::string& known) { return MergeShapes(known, file.field_shapes); }))
    return false;
  growing.shapes.push_back(file.field_shapes);
  return true;
}

void LayoutSet::Offer(Growing& growing, std::uint32_t partition, const std::string& location, const std::string& path) {
  // Within a partition the first 8 files, then the 16th, 32nd... are candidates: loads before and after an ALTER both
  // show.
  const std::size_t place = ++growing.seen_in_partition;
  if ((place > 8 && !std::has_single_bit(place)) || growing.candidates++ % growing.stride != 0) return;
  std::vector<FileReference>& examples = growing.layout.examples;
  examples.push_back({partition, JoinPath(location, path)});
  if (examples.size() < kMaxExamples) return;
  for (std::size_t i = 1; i < kMaxExamples / 2; ++i) examples[i] = std::move(examples[2 * i]);
  examples.resize(kMaxExamples / 2);
  growing.stride *= 2;
}

void LayoutSet::Add(std::uint32_t partition, const Partition& place, const FileFormat& format,
                    const std::vector<ScannedFile>& files, const ColumnHistory* history) {
  const std::string& location = place.location;
  for (const ScannedFile& file : files) {
    const ListedFile& listed = file.listed;
    const Result<FileFacts>& facts = file.facts;
    if (!facts) continue;
    Growing& growing =
        Find(*place.storage, format, *facts, history == nullptr ? std::nullopt : EraOf(*history, place, file));
    Layout& layout = growing.layout;
    if (layout.partitions.empty() || layout.partitions.back() != partition) growing.seen_in_partition = 0;
    Append(layout.partitions, partition);
    ++layout.files;
    layout.bytes += listed.size;
    layout.oldest = std::min(layout.oldest, listed.modified);
    layout.newest = std::max(layout.newest, listed.modified);
    layout.counts.Add(facts->counts);
    if (facts->counts.rows > 0 || !facts->counts.rows_exact) {
      layout.all_null.resize(std::min(layout.all_null.size(), facts->all_null.size()));
      for (std::size_t i = 0; i < layout.all_null.size(); ++i)
        layout.all_null[i] = layout.all_null[i] && facts->all_null[i];
    }
    if (growing.lists_files) layout.every_file.push_back({partition, JoinPath(location, listed.path)});
    const bool is_damaged = layout.counts.decimals_lost > 0;  // A repair counts the cells of each.
    if (keeps_every_positional_file_ && layout.traits.schema && (!layout.traits.schema->named || is_damaged)) {
      layout.examples.push_back({partition, JoinPath(location, listed.path)});
    } else {
      Offer(growing, partition, location, listed.path);
      if (IsOfNewSort(growing, *facts)) growing.odd_files.push_back({partition, JoinPath(location, listed.path)});
    }
  }
}

std::vector<Layout> LayoutSet::Take() && {
  std::vector<Layout> layouts;
  layouts.reserve(layouts_.size());
  for (Growing& growing : layouts_) {
    std::vector<FileReference>& examples = layouts.emplace_back(std::move(growing.layout)).examples;
    for (FileReference& file : growing.odd_files) {
      if (std::ranges::contains(examples, file.location, &FileReference::location)) continue;
      const auto place = std::ranges::upper_bound(examples, file.partition, {}, &FileReference::partition);
      examples.insert(place, std::move(file));
    }
  }
  return layouts;
}

}  // namespace hivemend
