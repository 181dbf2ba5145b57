#include "scan/partition_scan.h"

#include <algorithm>

#include "scan/value_search.h"

namespace hivemend {

namespace {

void NoteArchived(ArchivedFiles& archived, std::uint32_t partition, const std::string& location,
                  const ScannedFile& file, bool was_opened) {
  Append(archived.partitions, partition);
  if (archived.files++ == 0) archived.example = JoinPath(location, file.listed.path);
  archived.unreadable += was_opened && !file.is_passed_over && !file.facts ? 1 : 0;
}

}  // namespace

PartitionScanner::PartitionScanner(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked,
                                   const Shard& shard)
    : context_(context),
      facts_(facts),
      builder_(facts,
               [&context](std::string_view location) { return context.warehouse.resolver().Identity(location); }),
      unchecked_(unchecked),
      root_(context.warehouse.resolver().Resolve(facts.DataLocation())),
      root_identity_(root_ ? root_->Identity() : context.warehouse.resolver().Identity(facts.DataLocation())),
      parents_(root_.value_or(Address())),
      layouts_(context.options.sample_every_positional_file || context.options.depth == Depth::kData,
               [&](const Layout& layout) { return IsSearched(layout, facts.table, context.options.depth); }) {
  const ScanOptions& options = context.options;
  const std::string name = facts.table.FullName();
  if (options.pieces != nullptr && options.pieces->contains(name)) {
    pieces_.emplace(options.pieces->at(name), schemas_);
  } else if (!options.cache_directory.empty() && options.depth == Depth::kFooters) {
    cache_.emplace(options.cache_directory, fmt::format("{} {} {}/{}", name, root_identity_, shard.number, shard.count),
                   schemas_);
    // The search for strays lists the parents anyway. An object store has no directories, and a local listing is cheap.
    keeps_listings_ =
        root_ && root_->store->objects() == nullptr &&
        (options.changed_only || (options.filter.empty() && (root_->store->IsRemote() || cache_->HasListings())));
  }
}

const Expectation& PartitionScanner::ExpectationFor(const std::shared_ptr<const StorageDescriptor>& storage) {
  const auto [found, added] = expectations_.try_emplace(storage.get());
  if (!added) return found->second;
  builder_.Keep(storage);
  const bool placeholder = facts_.kind == TableKind::kSparkOnly;
  found->second = {IntendedFormat(facts_.table, *storage), placeholder ? nullptr : &facts_.table.columns()};
  if (!storage->columns->problem.empty() && storage->columns != facts_.table.storage->columns) {
    unchecked_.Add("", "in a partition's columns, " + storage->columns->problem);
  }
  return found->second;
}

bool PartitionScanner::OpensFiles(const Expectation& expected) const {
  return context_.options.depth >= Depth::kFooters && HasPlainFiles(facts_.kind) && expected.format.IsKnown();
}

void PartitionScanner::NotePlace(const Partition& partition) {
  if (builder_.IsInUsualPlace(partition) || partition.location.empty()) return registered_.push_back(partition.name);
  const std::string identity = context_.warehouse.resolver().Identity(partition.location);
  if (IsWithin(identity, root_identity_))
    registered_.push_back(identity.substr(std::min(identity.size(), root_identity_.size() + 1)));
}

std::uint64_t PartitionScanner::StampOf(const Partition& partition) {
  if (!cache_ || !keeps_listings_ || partition.name.empty() || !builder_.IsInUsualPlace(partition)) return 0;
  const Entry* entry = parents_.Find(partition.name);
  return entry != nullptr && entry->is_directory && !entry->is_link ? cache_->StampOf(*entry, partition.statistics) : 0;
}

void PartitionScanner::NoteInCache(const Partition& partition, std::uint64_t stamp, const DirectoryScan& scan) {
  if (!cache_) return;
  CachedListing listing{scan.is_flat ? stamp : 0};
  for (const ScannedFile& file : scan.files) {
    if (file.cache_entry) cache_->Keep(*file.cache_entry);
    if (!file.cache_entry && file.facts && !file.listed.placement.archived) cache_->Add(file.cache_key, *file.facts);
    if (listing.stamp != 0) listing.files.push_back(file.listed);
  }
  cache_->NoteListing(partition.location, std::move(listing));
}

std::vector<DirectoryScan> PartitionScanner::ScanDirectories(std::vector<Partition>& batch) {
  std::erase_if(batch, [&](const Partition& partition) {
    if (!context_.options.filter.Matches(partition.name, facts_.table.keys())) return true;
    if (context_.options.trial_partitions && !context_.options.trial_partitions(partition.name)) return true;
    if (!partition.storage) unchecked_.Add("", fmt::format("partition {}: {}", partition.name, partition.problem));
    return !partition.storage;
  });
  std::vector<const Expectation*> expected;
  expected.reserve(batch.size());
  for (const Partition& partition : batch) expected.push_back(&ExpectationFor(partition.storage));
  std::vector<DirectoryScan> scans(batch.size());
  std::vector<std::uint64_t> stamps(batch.size());
  context_.workers.ForEach(context_.options.depth >= Depth::kListing ? batch.size() : 0, [&](std::size_t i) {
    std::optional<DirectoryScan> known = pieces_ ? pieces_->Find(PieceKey(batch[i], *expected[i])) : std::nullopt;
    stamps[i] = StampOf(batch[i]);
    const auto* unchanged = cache_ && context_.options.changed_only && stamps[i] != 0
                                ? cache_->FindListing(batch[i].location, stamps[i])
                                : nullptr;
    scans[i] =
        known ? *std::move(known)
              : ScanDirectory(context_, batch[i].location, *expected[i], OpensFiles(*expected[i]) ? &schemas_ : nullptr,
                              cache_ ? &*cache_ : nullptr, unchanged);
  });
  for (std::size_t i = 0; i < batch.size(); ++i) NoteInCache(batch[i], stamps[i], scans[i]);
  return scans;
}

void PartitionScanner::ScanInSteps(std::vector<Partition> batch,
                                   const std::function<void(Partition, DirectoryScan)>& take) {
  constexpr std::size_t kFilesHeldAtOnce = 20'000;
  for (auto next = batch.begin(); next != batch.end();) {
    const auto first = std::exchange(next, next + std::min(step_, batch.end() - next));
    std::vector<Partition> some(std::make_move_iterator(first), std::make_move_iterator(next));
    std::vector<DirectoryScan> scans = ScanDirectories(some);
    std::size_t files = 1;
    for (std::size_t i = 0; i < some.size(); ++i) {
      files += scans[i].files.size();
      take(std::move(some[i]), std::move(scans[i]));
    }
    step_ = std::max(kLeastStep, static_cast<std::ptrdiff_t>(kFilesHeldAtOnce * (some.size() + 1) / files));
  }
}

void PartitionScanner::Scan(std::vector<Partition> batch) {
  for (const Partition& partition : batch) {
    if (context_.options.depth >= Depth::kListing) NotePlace(partition);
  }
  ScanInSteps(std::move(batch),
              [&](Partition partition, DirectoryScan scan) { Fold(std::move(partition), std::move(scan)); });
}

void PartitionScanner::ScanInto(std::vector<Partition> batch, PieceWriter& piece) {
  ScanInSteps(std::move(batch), [&](const Partition& partition, DirectoryScan scan) {
    piece.Add(PieceKey(partition, ExpectationFor(partition.storage)), std::move(scan));
  });
}

void PartitionScanner::NoteForeignHost(std::uint32_t index, const std::string& location, bool unreachable) {
  if (location.empty() || (!unreachable && !location.starts_with('/'))) return;
  const Resolver& resolver = context_.warehouse.resolver();
  const Location parsed = Location::Parse(location);
  const bool same_kind = parsed.scheme == resolver.warehouse().scheme && !IsObjectScheme(parsed.scheme);
  if (!parsed.scheme.empty() &&
      (!same_kind || parsed.authority.empty() || parsed.authority == resolver.warehouse().authority))
    return;
  auto host = std::ranges::find(facts_.foreign_hosts, parsed.FileSystem(), &ForeignHost::file_system);
  if (host == facts_.foreign_hosts.end()) {
    host = facts_.foreign_hosts.insert(host, {parsed.FileSystem(), location});
    const std::string at_home = resolver.warehouse().FileSystem() + parsed.path;
    if (resolver.Resolve(at_home).and_then(&Address::Probe)) host->found_at = at_home;
  }
  Append(host->partitions, index);
}

void PartitionScanner::Fold(Partition partition, DirectoryScan scan) {
  const auto index = static_cast<std::uint32_t>(facts_.partitions.size());
  const Expectation& expected = ExpectationFor(partition.storage);
  const std::string& location = partition.location;
  NoteForeignHost(index, location, scan.unreachable);
  if (scan.failure) unchecked_.Add(location, scan.failure->message);
  for (const TableKind mark : scan.marks) Append(facts_.format_marks[mark], index);
  std::ranges::move(scan.link_targets, std::back_inserter(facts_.link_targets));
  if (context_.options.depth >= Depth::kFooters && HasPlainFiles(facts_.kind) && !expected.format.IsKnown() &&
      !scan.files.empty() && SerdeLacking(*partition.storage).empty()) {
    unchecked_.Add(location, WhyFormatIsUnknown(facts_.table, *partition.storage));
  }

  BucketFiles buckets;
  for (const ScannedFile& file : scan.files) {
    facts_.files_read += file.facts ? 1 : 0;
    if (OpensFiles(expected) && !file.facts && !file.is_passed_over)
      unchecked_.Add(JoinPath(location, file.listed.path), file.facts.error().message);
    if (file.listed.placement.archived && file.listed.size > 0)
      NoteArchived(facts_.archived, index, location, file, OpensFiles(expected));
    if (partition.storage->buckets > 0) buckets.Add(BaseName(file.listed.path));
  }
  for (const auto& [path, why] : scan.undecoded)
    unchecked_.Add(JoinPath(location, path), "it could not be decoded: " + why);
  for (const std::string& path : scan.repeated_outputs)
    facts_.repeated_outputs.push_back({index, JoinPath(location, path)});
  layouts_.Add(index, partition, expected.format, scan.files, facts_.history.get());
  builder_.AddPartition(std::move(partition), scan.facts, buckets);
}

Strings PartitionScanner::Finish() {
  if (cache_) cache_->Save(context_.options.filter.empty());
  facts_.layouts = std::move(layouts_).Take();
  facts_.partitions.shrink_to_fit();
  builder_.FindPartitionsSharingFiles();
  return std::move(registered_);
}

}  // namespace hivemend
