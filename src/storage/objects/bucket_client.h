#pragma once

#include <functional>
#include <optional>

#include "storage/new_file.h"
#include "storage/store.h"

namespace hivemend {

/// The requests that an object store must answer, about its keys as they are: no directory is made up, and no marker is
/// hidden. Paths are "" or "/a/b", and that of a marker ends in a slash. Failures are those of a StoreWriter. Safe to
/// share between threads.
class BucketClient {
 public:
  enum class Reach : std::uint8_t {
    kFirst,  ///< One key is enough.
    kLevel,  ///< Deeper keys may come as their top directory.
    kTree,
  };
  enum class Deletion : std::uint8_t { kDone, kOtherVersion, kConditionUnsupported };
  using Visitor = std::function<void(InventoryItem)>;

  virtual ~BucketClient() = default;

  /// The keys that start with `path` and a slash, by what follows `path`. A bucket that is not there is a failure.
  virtual Status List(const std::string& path, Reach reach, const Visitor& visit) const = 0;

  virtual Result<std::optional<InventoryItem>> Head(const std::string& path) const = 0;

  /// Fills `buffer` wholly, or fails.
  virtual Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const = 0;

  /// Refuses if what is written could not be guarded as this key, or those below it, are.
  virtual Status CheckWritable(const std::string& /*like*/) const { return {}; }

  /// Refuses if what is at and below the path could not all be copied.
  virtual Status CheckMovable(const std::string& path) const { return CheckWritable(path); }

  /// With its ACL, tags and encryption, and only if it still has that version.
  virtual Status Copy(const std::string& from, const std::string& version, const std::string& to) const = 0;

  /// As StoreWriter::Create.
  virtual Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const = 0;

  /// These two count a key that is not there as deleted.
  virtual Status Delete(const std::string& path) const = 0;
  virtual Result<Deletion> DeleteIfVersion(const std::string& path, const std::string& version) const = 0;

  /// Nothing if that cannot be told.
  virtual std::optional<bool> KeepsVersions() const = 0;
};

inline constexpr const char* kChangedWhileRead = "the file changed while it was read";

}  // namespace hivemend
