#include "scan/footer_cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/hash.h"
#include "scan/packing.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

namespace fs = std::filesystem;

/// Allows for the clocks of two hosts, and for times that are whole seconds.
constexpr std::int64_t kSecondsToSettle = 60;

std::uint64_t ThisProgram() {
  static const std::uint64_t hash = [] {
    struct stat status{};
    stat("/proc/self/exe", &status);
    return Hash(fmt::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
  }();
  return hash;
}

Result<CachedFooters> LoadFooters(const std::string& path) {
  HM_ASSIGN(const std::unique_ptr<InputFile> file, LocalStore().Open(path, std::nullopt));
  HM_ASSIGN(const std::string bytes, file->Read(0, file->Size()));
  HM_ASSIGN(CachedFooters footers, Unpack<CachedFooters>(bytes));
  const bool is_sound = footers.program == ThisProgram() && footers.numbers.size() == footers.keys.size() &&
                        footers.rows.size() == footers.keys.size() &&
                        std::ranges::all_of(footers.numbers, [&](auto each) { return each < footers.kinds.size(); });
  if (!is_sound) return CachedFooters();
  return footers;
}

/// It is not flushed: its checksum tells one that a crash cut short.
void StoreFooters(const fs::path& path, const CachedFooters& footers) {
  std::error_code failed;
  for (const fs::path& directory : {path.parent_path().parent_path(), path.parent_path()}) {
    if (fs::create_directories(directory, failed)) fs::permissions(directory, fs::perms::owner_all, failed);
  }
  const std::string scratch = fmt::format("{}.{}", path.string(), getpid());
  std::ofstream out(scratch, std::ios::binary);
  if (out) out << Pack(footers);
  out.close();
  if (out) fs::rename(scratch, path, failed);
  if (!out || failed) fs::remove(scratch, failed);
}

}  // namespace

FooterCache::FooterCache(const std::string& directory, const std::string& name, SchemaCache& schemas)
    : path_(fmt::format("{}/{:016x}", directory, Hash(name))),
      settled_before_(Now() - kSecondsToSettle),
      old_(LoadFooters(path_).value_or(CachedFooters())),
      is_used_(old_.keys.size()) {
  InternSchemas(old_.kinds, schemas);
}

void FooterCache::Tidy(const std::string& directory) {
  std::error_code failed;
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(31);
  for (fs::directory_iterator file(directory, failed); !failed && file != fs::directory_iterator();
       file.increment(failed)) {
    std::error_code ignored;
    const std::string stem = file->path().stem();
    const bool is_ours = stem.size() == 16 && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (is_ours && file->last_write_time(ignored) < oldest && !ignored) fs::remove(*file, ignored);
  }
}

std::uint64_t FooterCache::KeyOf(std::uint64_t place, const ListedFile& file) const {
  if (file.modified >= settled_before_) return 0;
  const std::array<std::uint64_t, 4> stamp{file.size, static_cast<std::uint64_t>(file.modified),
                                           static_cast<std::uint64_t>(file.fine.nanoseconds), file.fine.serial};
  return Hash(file.path, Hash({reinterpret_cast<const char*>(stamp.data()), sizeof stamp}, place));
}

std::optional<std::size_t> FooterCache::Find(std::uint64_t key) const {
  const auto found = std::ranges::lower_bound(old_.keys, key);
  if (found == old_.keys.end() || *found != key) return std::nullopt;
  return found - old_.keys.begin();
}

FileFacts FooterCache::FactsAt(std::size_t entry) const {
  FileFacts facts = old_.kinds[old_.numbers[entry]];
  facts.counts.rows = old_.rows[entry];
  return facts;
}

// Damage is looked at every time, since a store in trouble can make a sound file seem so.
void FooterCache::Add(std::uint64_t key, const FileFacts& facts) {
  if (key != 0 && facts.traits.condition != Condition::kCorrupt)
    added_.push_back({key, facts.counts.rows, kinds_.NumberOf(facts)});
}

std::uint64_t FooterCache::StampOf(const Entry& directory, const BasicStatistics& statistics) const {
  if (directory.modified == 0 || directory.modified >= settled_before_) return 0;
  return Hash(fmt::format("{} {} {} {} {} {}", directory.modified, directory.fine.nanoseconds, directory.fine.serial,
                          statistics.rows, statistics.files, statistics.bytes));
}

const std::vector<ListedFile>* FooterCache::FindListing(const std::string& location, std::uint64_t stamp) const {
  const auto found = old_.listings.find(Hash(location));
  return found != old_.listings.end() && found->second.stamp == stamp ? &found->second.files : nullptr;
}

void FooterCache::NoteListing(const std::string& location, CachedListing listing) {
  const std::uint64_t key = Hash(location);
  if (listing.stamp == 0) return void(have_listings_changed_ |= old_.listings.erase(key) > 0);
  noted_listings_.insert(key);
  CachedListing& known = old_.listings[key];
  have_listings_changed_ |= known.stamp != listing.stamp || known.files != listing.files;
  known = std::move(listing);
}

void FooterCache::Save(bool saw_all) {
  if (saw_all)
    have_listings_changed_ |=
        std::erase_if(old_.listings, [&](const auto& each) { return !noted_listings_.contains(each.first); }) > 0;
  std::error_code failed;
  if (!saw_all) is_used_.assign(is_used_.size(), true);
  if (added_.empty() && !have_listings_changed_ && !std::ranges::contains(is_used_, false))
    return fs::last_write_time(path_, fs::file_time_type::clock::now(), failed);
  std::ranges::sort(added_, {}, &Added::key);
  const auto sorted = std::ssize(added_);
  std::vector<std::optional<std::uint32_t>> renumbered(old_.kinds.size());
  for (std::size_t entry = 0; entry < old_.keys.size(); ++entry) {
    if (!is_used_[entry]) continue;
    std::optional<std::uint32_t>& number = renumbered[old_.numbers[entry]];
    if (!number) number = kinds_.NumberOf(old_.kinds[old_.numbers[entry]]);
    added_.push_back({old_.keys[entry], old_.rows[entry], *number});
  }
  std::ranges::inplace_merge(added_, added_.begin() + sorted, {}, &Added::key);
  old_ = {.program = ThisProgram(), .kinds = kinds_.all(), .listings = std::move(old_.listings)};
  for (const Added& each : std::exchange(added_, {})) {
    old_.keys.push_back(each.key);
    old_.numbers.push_back(each.number);
    old_.rows.push_back(each.rows);
  }
  StoreFooters(path_, old_);
}

}  // namespace hivemend
