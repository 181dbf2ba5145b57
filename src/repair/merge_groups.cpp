#include "repair/merge_groups.h"

#include <algorithm>

#include "base/workers.h"
#include "formats/data_file.h"
#include "model/bucket_files.h"
#include "storage/listing.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

class FetchedFile : private std::string, public MemoryFile {
 public:
  explicit FetchedFile(std::string bytes)
      : std::string(std::move(bytes)), MemoryFile(static_cast<const std::string&>(*this)) {}
};

Result<Kinship> KinshipAt(const FileGrouper& grouper, const InventoryItem& item, SchemaCache& schemas) {
  const std::string_view name = BaseName(item.suffix);
  const std::optional<std::int64_t> bucket = grouper.compaction.is_bucketed ? BucketOfFile(name) : 0;
  const Placement placement = PlacementOf(name, false);
  const bool is_unfinished = placement.copying || placement.temporary;
  if (item.size > grouper.compaction.target_size / 2 || !bucket || is_unfinished) return Kinship();
  HM_ASSIGN(const Address address, grouper.resolver.Resolve(item.suffix));
  constexpr std::uint64_t kFetchedWhole = std::uint64_t{256} << 10;
  HM_ASSIGN(const std::unique_ptr<InputFile> file,
            item.size <= kFetchedWhole ? FetchFile(address, item.size) : address.OpenListed(item.size));
  HM_ASSIGN(const FileFacts facts, DescribeFile(*file, item.suffix, {grouper.format, &grouper.columns}, schemas));
  HM_ASSIGN(Kinship kinship, KinshipOf(*file, grouper.format, facts.traits, grouper.columns));
  if (kinship.key.empty()) return kinship;
  HM_ASSIGN(const std::string more,
            grouper.also_alike&& facts.traits.schema ? grouper.also_alike(item, *facts.traits.schema) : "");
  kinship.key += fmt::format(" {} {} {}", *bucket, ParentPath(item.suffix), more);
  return kinship;
}

}  // namespace

Result<std::unique_ptr<InputFile>> FetchFile(const Address& address, std::uint64_t listed_size) {
  constexpr std::uint64_t kHeldInMemory = std::uint64_t{2} << 20;
  HM_ASSIGN(std::unique_ptr<InputFile> file, address.OpenListed(listed_size));
  if (file->Size() > kHeldInMemory) return address.store->IsRemote() ? NewFile::Fetch(*file) : std::move(file);
  HM_ASSIGN(std::string bytes, file->Read(0, file->Size()));
  return std::make_unique<FetchedFile>(std::move(bytes));
}

std::optional<std::int64_t> BucketOfFile(std::string_view name) {
  if (!name.starts_with("part-")) return BucketNumber(name);
  const std::string_view stem = name.substr(0, name.find('.'));
  return stem.contains('_') ? ParseInteger(stem.substr(stem.rfind('_') + 1)) : std::nullopt;
}

Result<std::vector<FileGrouper::Group>> FileGrouper::GroupsOf(const Inventory& files) const {
  constexpr std::uint64_t kLargestMergedFooter = std::uint64_t{4} << 20;
  SchemaCache schemas;
  std::vector<Result<Kinship>> kinships(files.size());
  Workers(threads).ForEach(files.size(), [&](std::size_t i) { kinships[i] = KinshipAt(*this, files[i], schemas); });
  std::map<std::string_view, std::size_t> by_name;
  for (std::size_t i = 0; i < files.size(); ++i) by_name[files[i].suffix] = i;
  struct Filling {
    std::size_t group = 0;
    std::uint64_t bytes = 0;
    std::uint64_t footer = 0;
  };
  std::map<std::string_view, Filling> by_kinship;
  std::vector<Group> groups;
  for (const auto& [location, i] : by_name) {
    if (!kinships[i]) return Within(location, kinships[i].error());
    const Kinship& kinship = *kinships[i];
    const auto [at, is_first] = by_kinship.try_emplace(kinship.key);
    Filling& filling = at->second;
    if (is_first || kinship.key.empty() || filling.bytes + files[i].size > compaction.target_size ||
        filling.footer + kinship.footer > kLargestMergedFooter) {
      filling = {groups.size()};
      groups.push_back({.is_encoded = kinship.is_encoded});
    }
    filling.bytes += files[i].size;
    filling.footer += kinship.footer;
    groups[filling.group].files.push_back(files[i]);
  }
  return groups;
}

}  // namespace hivemend
