#include "scan/directory_scan.h"

#include <algorithm>
#include <mutex>

#include "base/hash.h"
#include "scan/task_attempts.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

/// Fewer local files than this are not worth another thread.
constexpr std::size_t kFilesPerTask = 32;

/// Damage becomes a fact. It fails if the file could not be decoded for another reason.
Status Decode(const Address& address, const InputFile& file, const Expectation& expected, FileFacts& facts) {
  const FileTraits& traits = facts.traits;
  if (!traits.schema || facts.counts.decimals_lost > 0) return {};
  // The libraries read in small pieces.
  const Status decoded =
      address.store->IsRemote()
          ? NewFile::Fetch(file)
                .transform_error([](const Error& error) { return Error{ErrorKind::kUnreadable, error.message}; })
                .and_then([&](const std::unique_ptr<InputFile>& copy) { return DecodeFile(*copy, expected, facts); })
          : DecodeFile(file, expected, facts);
  if (decoded || decoded.error().kind != ErrorKind::kInvalid) return decoded;
  facts = CorruptFile(traits.container, decoded.error().message);
  return {};
}

/// With `decoded` it decodes the file too.
Result<FileFacts> Describe(const Address& directory, const ListedFile& listed, const Expectation& expected,
                           SchemaCache& schemas, Status* decoded) {
  const Address address = directory.Child(listed.path);
  HM_ASSIGN(std::unique_ptr<InputFile> file, address.OpenListed(listed.size));
  Result<FileFacts> facts = DescribeFile(*file, listed.path.empty() ? directory.path : listed.path, expected, schemas);
  if (!facts) return facts;
  if (decoded != nullptr) *decoded = Decode(address, *file, expected, *facts);
  if (facts->traits.condition != Condition::kSound) {
    HM_ASSIGN(file, address.Open());
    if (file->Size() != listed.size) return Fail(ErrorKind::kUnreadable, "it is being written");
  }
  facts->traits.placement = listed.placement;
  return facts;
}

/// Takes the newest file, the oldest, and others evenly between: a change of schema lies somewhere along that line.
/// What the listing shows to be odd is taken besides.
void PassOverAllBut(std::size_t count, std::vector<ScannedFile>& files) {
  std::map<std::tuple<bool, bool, bool, bool>, std::vector<ScannedFile*>> alike;
  for (ScannedFile& file : files) {
    const auto& [nested, copying, temporary, archived] = file.listed.placement;
    file.is_passed_over = file.listed.size > 0;
    if (file.is_passed_over) alike[{nested, copying, temporary, archived}].push_back(&file);
  }
  for (auto& [placement, some] : alike) {
    std::ranges::stable_sort(some, std::greater(), [](const ScannedFile* each) { return each->listed.modified; });
    const std::size_t taken = std::min(count, some.size());
    for (std::size_t i = 0; i < taken; ++i)
      some[i * (some.size() - 1) / std::max<std::size_t>(taken - 1, 1)]->is_passed_over = false;
  }
}

std::uint64_t PlaceInCache(const Address& directory, const Expectation& expected) {
  return Hash(directory.store->IsRemote() ? directory.Identity() : directory.path, HashOf(expected));
}

/// A file that is young, damaged or empty may be one that is still being written, which its directory's time would not
/// show.
bool KnowsAll(const FooterCache& cache, std::uint64_t place, const std::vector<ListedFile>& files, std::size_t sample) {
  std::size_t known = 0;
  for (const ListedFile& file : files) {
    const std::uint64_t key = cache.KeyOf(place, file);
    if (key == 0 || file.size == 0) return false;
    known += cache.Find(key) ? 1 : 0;
  }
  return known >= std::min(files.size(), sample == 0 ? SIZE_MAX : sample);
}

void DescribeFiles(const ScanContext& context, const Address& directory, const Expectation& expected,
                   SchemaCache& schemas, const FooterCache* cache, DirectoryScan& scan) {
  const bool is_remote = directory.store->IsRemote();
  const std::uint64_t place = cache == nullptr ? 0 : PlaceInCache(directory, expected);
  std::vector<ScannedFile*> unknown;
  for (ScannedFile& file : scan.files) {
    // An object keeps its size and time when it is archived.
    if (cache != nullptr && !file.listed.placement.archived)
      file.cache_entry = cache->Find(file.cache_key = cache->KeyOf(place, file.listed));
    if (file.is_passed_over) continue;
    if (cache != nullptr && file.cache_entry) {
      file.facts = cache->FactsAt(*file.cache_entry);
    } else {
      unknown.push_back(&file);
    }
  }
  const bool decodes = context.options.depth == Depth::kData;
  const std::size_t per_task = is_remote || decodes ? 1 : kFilesPerTask;
  std::mutex mutex;
  context.workers.ForEach((unknown.size() + per_task - 1) / per_task, [&](std::size_t task) {
    for (std::size_t i = task * per_task; i < std::min(unknown.size(), (task + 1) * per_task); ++i) {
      Status decoded;
      unknown[i]->facts = Describe(directory, unknown[i]->listed, expected, schemas, decodes ? &decoded : nullptr);
      if (decoded) continue;
      const std::scoped_lock lock(mutex);
      scan.undecoded[unknown[i]->listed.path] = decoded.error().message;
    }
  });
}

}  // namespace

DirectoryFacts Summarise(const Listing& listing) {
  DirectoryFacts facts{.presence = Presence::kPresent, .rows_exact = listing.files.empty()};
  for (const ListedFile& file : listing.files) {
    ++facts.files;
    facts.bytes += file.size;
    facts.newest = std::max(facts.newest, file.modified);
    // A sum, since stores list in different orders.
    facts.listing += Hash(file.path, Hash("", file.size) + static_cast<std::uint64_t>(file.modified) +
                                         (static_cast<std::uint64_t>(file.fine.nanoseconds) << 32));
  }
  return facts;
}

DirectoryScan ScanDirectory(const ScanContext& context, const std::string& location, const Expectation& expected,
                            SchemaCache* schemas, const FooterCache* cache, const std::vector<ListedFile>* unchanged) {
  const Result<Address> address = context.warehouse.resolver().Resolve(location);
  if (!address) return {.failure = address.error(), .unreachable = true};
  const bool skips =
      unchanged != nullptr && KnowsAll(*cache, PlaceInCache(*address, expected), *unchanged, context.options.sample);
  context.progress.directories_skipped += skips ? 1 : 0;
  Result<Listing> listing = skips ? Listing{*unchanged} : ListTree(*address);
  if (!listing && listing.error().kind != ErrorKind::kAbsent) return {.failure = listing.error()};
  if (!listing) {
    if (const Status proof = context.warehouse.resolver().ProvesAbsence(*address); !proof)
      return {.failure = proof.error()};
    return {.facts = {.presence = Presence::kAbsent, .rows_exact = true}};
  }

  DirectoryScan scan{.facts = Summarise(*listing),
                     .path = address->path,
                     .marks = listing->marks,
                     .link_targets = listing->link_targets,
                     .is_flat = !listing->has_subdirectory && listing->marks.empty() && listing->link_targets.empty()};
  context.progress.files += listing->files.size();
  if (schemas != nullptr) scan.repeated_outputs = FindRepeatedOutputs(*address, listing->files);
  scan.files.reserve(listing->files.size());
  for (ListedFile& file : listing->files)
    scan.files.push_back({std::move(file), std::unexpected(Error{ErrorKind::kUnsupported})});
  if (schemas == nullptr) return scan;
  if (context.options.sample > 0) PassOverAllBut(context.options.sample, scan.files);
  DescribeFiles(context, *address, expected, *schemas, cache, scan);
  scan.facts.rows_exact = true;
  for (const ScannedFile& file : scan.files) {
    scan.facts.rows += file.facts ? file.facts->counts.rows : 0;
    scan.facts.rows_exact = scan.facts.rows_exact && file.facts && file.facts->counts.rows_exact;
  }
  return scan;
}

}  // namespace hivemend
