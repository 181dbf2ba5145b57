#include "scan/iceberg/iceberg_audit.h"

#include <unordered_set>

#include "base/hash.h"
#include "formats/data_file.h"
#include "scan/iceberg/entry_audit.h"
#include "scan/iceberg/metadata_files.h"

namespace hivemend {
namespace {

class IcebergAuditor {
 public:
  IcebergAuditor(const ScanContext& context, const TableFacts& facts, UncheckedList& unchecked)
      : context_(context), resolver_(context.warehouse.resolver()), facts_(facts), unchecked_(unchecked) {}

  IcebergAudit Audit(const std::string& pointer) && {
    Result<IcebergMetadata> loaded = LoadIcebergMetadata(resolver_, pointer);
    if (!loaded) {
      NoteFailure(FormatFault::kMetadataDamaged, pointer, loaded.error());
      return {std::move(faults_), files_, files_read_};
    }
    metadata_ = *std::move(loaded);
    if (const IcebergSnapshot* current = metadata_.Current()) {
      for (const std::string& manifest : ManifestsOf(*current)) AuditManifest(manifest);
      if (is_whole_) FindLeftOut(*current);
    }
    FindOwners();
    SeeLaterMetadata(pointer);
    return {std::move(faults_), files_, files_read_};
  }

 private:
  using Sizes = std::unordered_map<std::string, std::uint64_t>;

  void Note(FormatFault fault, const std::string& path, std::string detail) {
    FaultyFiles& files = faults_[fault];
    if (files.count++ == 0 || path < files.example) files = {files.count, path, std::move(detail)};
  }

  void NoteFailure(FormatFault fault, const std::string& path, const Error& error) {
    is_whole_ = false;
    if (error.kind == ErrorKind::kAbsent || error.kind == ErrorKind::kInvalid)
      return Note(fault, path, error.kind == ErrorKind::kAbsent ? "it does not exist" : error.message);
    unchecked_.Add(path, error.message);
  }

  Result<Strings> ListedManifests(const IcebergSnapshot& snapshot) const {
    if (snapshot.manifest_list.empty()) return snapshot.manifests;
    return OpenAt(resolver_, snapshot.manifest_list).and_then([](const auto& file) { return ReadManifestList(*file); });
  }

  Strings ManifestsOf(const IcebergSnapshot& snapshot) {
    Result<Strings> manifests = ListedManifests(snapshot);
    if (!manifests) NoteFailure(FormatFault::kManifestLost, snapshot.manifest_list, manifests.error());
    return std::move(manifests).value_or({});
  }

  Status ForEachEntry(const std::string& manifest, const std::function<void(ManifestEntry)>& take) const {
    return OpenAt(resolver_, manifest).and_then([&](const auto& file) { return ReadManifest(*file, take); });
  }

  /// The same for all spellings of a file's host and scheme.
  static std::uint64_t KeyOf(std::string_view location) { return Hash(Location::Parse(location).path); }

  /// A directory that is gone has no files.
  Result<Sizes> SizesIn(const std::string& directory) const {
    HM_ASSIGN(const Address address, resolver_.Resolve(directory));
    const Result<std::vector<Entry>> entries = address.List();
    if (!entries && (entries.error().kind != ErrorKind::kAbsent || !resolver_.ProvesAbsence(address)))
      return Fail(ErrorKind::kUnreadable, "{}", entries.error().message);
    Sizes sizes;
    for (const Entry& entry : entries.value_or({})) sizes.emplace(entry.name, entry.size);
    return sizes;
  }

  void AuditManifest(const std::string& manifest) {
    std::vector<ManifestEntry> entries;
    const Status read = ForEachEntry(manifest, [&](ManifestEntry entry) { entries.push_back(std::move(entry)); });
    if (!read) return NoteFailure(FormatFault::kManifestLost, manifest, read.error());
    std::vector<std::pair<const std::string, Result<Sizes>>*> unlisted;
    for (const ManifestEntry& entry : entries) {
      if (const auto [at, is_new] = directories_.try_emplace(std::string(ParentPath(entry.path))); is_new)
        unlisted.push_back(&*at);
    }
    context_.workers.ForEach(unlisted.size(),
                             [&](std::size_t i) { unlisted[i]->second = SizesIn(unlisted[i]->first); });
    files_ += entries.size();
    std::erase_if(entries, [&](const ManifestEntry& entry) { return !IsThereAsListed(entry); });
    if (context_.options.depth < Depth::kFooters) return;
    if (context_.options.sample > 0) entries.resize(std::min(entries.size(), context_.options.sample));
    std::vector<Result<std::map<FormatFault, std::string>>> found(entries.size());
    context_.workers.ForEach(entries.size(), [&](std::size_t i) {
      found[i] = resolver_.Resolve(entries[i].path)
                     .and_then([&](const Address& address) { return address.OpenListed(entries[i].size); })
                     .and_then([&](const auto& file) { return AuditEntry(*file, entries[i], metadata_, schemas_); });
      ++context_.progress.files;
    });
    for (std::size_t i = 0; i < entries.size(); ++i) {
      files_read_ += found[i] ? 1 : 0;
      if (!found[i]) unchecked_.Add(entries[i].path, found[i].error().message);
      for (auto& [fault, detail] : std::move(found[i]).value_or({})) Note(fault, entries[i].path, std::move(detail));
    }
  }

  /// Whether it is also worth opening.
  bool IsThereAsListed(const ManifestEntry& entry) {
    // One file holds many deletion vectors.
    if (!entry.is_delete_file && !listed_.insert(Hash(entry.path)).second)
      Note(FormatFault::kListedTwice, entry.path, "");
    NoteHeld(entry.path);
    const std::string directory(ParentPath(entry.path));
    const Result<Sizes>& sizes = directories_.at(directory);
    if (!sizes) {
      unchecked_.Add(directory, sizes.error().message);
      return false;
    }
    const auto size = sizes->find(std::string(BaseName(entry.path)));
    if (size == sizes->end())
      Note(entry.is_delete_file ? FormatFault::kDeleteFileLost : FormatFault::kDataFileLost, entry.path,
           "it does not exist");
    else if (size->second != entry.size)
      Note(FormatFault::kSizeWrong, entry.path,
           fmt::format("the manifest says {}, and the file has {}", Count(entry.size, "byte"), Grouped(size->second)));
    return size != sizes->end() && size->second == entry.size && entry.container != Container::kUnknown;
  }

  /// A migration's copy stands for its original too.
  void NoteHeld(const std::string& path) {
    held_.insert(KeyOf(path));
    if (const std::string original = OriginalOfCopy(path); !original.empty()) held_.insert(KeyOf(original));
  }

  /// Only while the first snapshot is kept can it be told that a file never was in the table.
  void FindLeftOut(const IcebergSnapshot& current) {
    if (!metadata_.RemembersMigration()) return;
    const Result<Inventory> inventory = resolver_.Resolve(metadata_.location).and_then(&Address::TakeInventory);
    if (!inventory) return unchecked_.Add(metadata_.location, inventory.error().message);
    Strings written_in{JoinPath(metadata_.location, "data"), JoinPath(metadata_.location, "metadata")};
    for (const char* key :
         {"write.data.path", "write.metadata.path", "write.folder-storage.path", "write.object-storage.path"}) {
      if (metadata_.properties.contains(key))
        written_in.push_back(Location::Parse(metadata_.properties.at(key)).ToString());
    }
    for (const Overlap& overlap : facts_.overlaps) {
      if (overlap.relation == Overlap::Relation::kContainsOther) return;
    }
    Strings unheld;
    for (const InventoryItem& item : *inventory) {
      const std::string path =
          JoinPath(metadata_.location, item.suffix.substr(std::min<std::size_t>(1, item.suffix.size())));
      const auto holds = [&](const std::string& directory) {
        return IsWithin(Location::Parse(path).path, Location::Parse(directory).path);
      };
      if (item.IsData() && item.size > 0 && !held_.contains(KeyOf(path)) && std::ranges::none_of(written_in, holds))
        unheld.push_back(path);
    }
    if (unheld.empty() || !ReadEarlierSnapshots(current)) return;
    for (const std::string& path : unheld) {
      if (!held_.contains(KeyOf(path)) && HoldsRows(path)) Note(FormatFault::kLeftOut, path, "");
    }
  }

  bool ReadEarlierSnapshots(const IcebergSnapshot& current) {
    std::set<std::string> seen;
    for (const IcebergSnapshot& snapshot : metadata_.snapshots) {
      const Result<Strings> manifests = snapshot.id == current.id ? Strings() : ListedManifests(snapshot);
      if (!manifests) return false;
      for (const std::string& manifest : *manifests) {
        if (seen.insert(manifest).second &&
            !ForEachEntry(manifest, [&](const ManifestEntry& entry) { NoteHeld(entry.path); }))
          return false;
      }
    }
    return true;
  }

  bool HoldsRows(const std::string& path) {
    const Result<std::unique_ptr<InputFile>> file = OpenAt(resolver_, path);
    const Container container = file ? SniffContainer(**file, path).value_or(Container::kUnknown) : Container::kUnknown;
    if (container != Container::kParquet && container != Container::kOrc && container != Container::kAvro) return false;
    const Result<FileFacts> facts = DescribeFile(**file, path, {{.container = container}}, schemas_);
    return facts && facts->counts.rows > 0;
  }

  /// Those that share the table's own directory are among its overlaps.
  void FindOwners() {
    const std::string root = resolver_.Identity(facts_.DataLocation());
    std::set<std::string> seen;
    for (const auto& [directory, sizes] : directories_) {
      for (std::string place = resolver_.Identity(directory);
           !Location::Parse(place).path.empty() && !IsWithin(place, root) && !IsWithin(root, place) &&
           seen.insert(place).second;
           place = std::string(ParentPath(place))) {
        for (const std::string& owner : context_.warehouse.OwnersOf(place)) {
          const TableOutline* const other = context_.warehouse.Find(owner).value_or(nullptr);
          if (other != nullptr && owner != facts_.table.FullName() && other->table.DropDeletesData())
            Note(FormatFault::kDroppedWithOther, directory, owner);
        }
      }
    }
  }

  /// A copy of the metastore is behind by nature, and the table may since have let go of what that copy names.
  void SeeLaterMetadata(const std::string& pointer) {
    constexpr std::int64_t kLongestCommit = 600;
    const std::optional<LaterMetadata> later = FindLaterMetadata(resolver_, pointer, metadata_);
    if (!later) return;
    const std::int64_t read_at =
        context_.warehouse.IsLive() ? began_at_ : context_.warehouse.catalog().Info().copied_at.value_or(0);
    if (later->written_at < read_at - kLongestCommit) {
      // A pointer that was put back on purpose has a later one before it.
      const std::string_view previous = Lookup(facts_.table.parameters, kPreviousPointer);
      if (later->commits_between > 0 && MetadataVersionOf(BaseName(previous)) <= MetadataVersionOf(BaseName(pointer)))
        Note(FormatFault::kPointerStale, later->location, Count(later->commits_between + 1, "version"));
      return;
    }
    const auto may_be_expired = [](const auto& each) {
      return each.first >= FormatFault::kManifestLost && each.first <= FormatFault::kDeleteFileLost;
    };
    faults_.erase(FormatFault::kLeftOut);
    if (!context_.warehouse.IsLive() && std::erase_if(faults_, may_be_expired) > 0)
      unchecked_.Add(pointer, "some of its files are gone, but the table has changed since the metastore was copied");
  }

  const ScanContext& context_;
  const Resolver& resolver_;
  const TableFacts& facts_;
  UncheckedList& unchecked_;
  const std::int64_t began_at_ = Now();
  IcebergMetadata metadata_;
  SchemaCache schemas_;
  std::map<std::string, Result<Sizes>> directories_;
  std::unordered_set<std::uint64_t> listed_;
  std::unordered_set<std::uint64_t> held_;
  bool is_whole_ = true;  ///< Every manifest was read.
  FormatFaults faults_;
  std::uint64_t files_ = 0;
  std::uint64_t files_read_ = 0;
};

}  // namespace

IcebergAudit AuditIceberg(const ScanContext& context, const TableFacts& facts, const std::string& pointer,
                          UncheckedList& unchecked) {
  return IcebergAuditor(context, facts, unchecked).Audit(pointer);
}

}  // namespace hivemend
