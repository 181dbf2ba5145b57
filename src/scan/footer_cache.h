#pragma once

#include <map>
#include <set>

#include "model/table.h"
#include "scan/file_kinds.h"
#include "storage/listing.h"

namespace hivemend {

/// A partition's directory that holds only files.
struct CachedListing {
  std::uint64_t stamp = 0;  ///< Changes with the directory's time and id, and with the partition's counts.
  std::vector<ListedFile> files;
};

/// What the cache holds of one table. A key is the hash of a file's place, size and time.
struct CachedFooters {
  std::uint64_t program = 0;  ///< Another build may see more in the same files.
  std::vector<FileFacts> kinds;
  std::vector<std::uint64_t> keys;  ///< Ascending. These three run in step.
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint64_t> rows;
  std::map<std::uint64_t, CachedListing> listings;  ///< By the hash of the location.
};

/// What earlier checks saw in one table's files. It only saves time: what cannot be read or written is done without.
class FooterCache {
 public:
  /// `name` tells the table, and the share of it, from all others.
  FooterCache(const std::string& directory, const std::string& name, SchemaCache& schemas);

  /// Removes what no check has used for a month.
  static void Tidy(const std::string& directory);

  /// Zero for a file so young that it could change and keep its time. `place` is a hash of its directory.
  std::uint64_t KeyOf(std::uint64_t place, const ListedFile& file) const;
  /// Its number among the entries. Safe between threads, and beside Add.
  std::optional<std::size_t> Find(std::uint64_t key) const;
  FileFacts FactsAt(std::size_t entry) const;

  void Keep(std::size_t entry) { is_used_[entry] = true; }
  void Add(std::uint64_t key, const FileFacts& facts);
  /// Zero for a directory so young that it could change and keep its time.
  std::uint64_t StampOf(const Entry& directory, const BasicStatistics& statistics) const;
  bool HasListings() const { return !old_.listings.empty(); }
  /// Null unless it was listed with this stamp. Safe between threads.
  const std::vector<ListedFile>* FindListing(const std::string& location, std::uint64_t stamp) const;
  /// What has just been seen there. With no stamp, what was known of it is forgotten.
  void NoteListing(const std::string& location, CachedListing listing);
  /// After a look at every file, it forgets those that are gone.
  void Save(bool saw_all);

 private:
  struct Added {
    std::uint64_t key;
    std::uint64_t rows;
    std::uint32_t number;
  };

  std::string path_;
  std::int64_t settled_before_;
  CachedFooters old_;
  std::vector<bool> is_used_;
  FileKinds kinds_;
  std::vector<Added> added_;
  std::set<std::uint64_t> noted_listings_;
  bool have_listings_changed_ = false;
};

}  // namespace hivemend
