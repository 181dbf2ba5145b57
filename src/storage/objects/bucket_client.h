#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "storage/new_file.h"
#include "storage/store.h"

namespace hivemend {

// The requests that an object store must answer. Paths are "" or "/a/b", and that of a key may end in a slash.

/// A bucket's keys as they are, with no directories made up and no markers hidden.
class BucketKeys {
 public:
  enum class Deletion : std::uint8_t { kDone, kOtherVersion, kConditionUnsupported };

  virtual ~BucketKeys() = default;

  virtual Result<std::optional<InventoryItem>> Head(const std::string& path) const = 0;
  /// Every key that starts with `path` and a slash, by what follows `path`.
  virtual Result<Inventory> ListBelow(const std::string& path) const = 0;
  virtual Result<std::string> Read(const std::string& path, std::uint64_t offset, std::uint64_t size) const = 0;
  /// With its ACL, tags and encryption, and only if it still has that version.
  virtual Status Copy(const std::string& from, const std::string& version, const std::string& to) const = 0;
  /// As StoreWriter::Create.
  virtual Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const = 0;
  /// These two count a key that is not there as deleted.
  virtual Status Delete(const std::string& path) const = 0;
  virtual Result<Deletion> DeleteIfVersion(const std::string& path, const std::string& version) const = 0;
  /// False if that cannot be told.
  virtual bool KeepsVersions() const = 0;
};

/// What a scan needs of a bucket, which must be fast.
class BucketClient {
 public:
  using Visitor = std::function<void(std::string_view path, Entry entry)>;

  virtual ~BucketClient() = default;

  /// Visits what is below a prefix, by its path below that, and only once the listing is whole.
  virtual Status List(const std::string& path, bool recursive, const Visitor& visit) const = 0;
  /// Nothing when it is not there. A bucket that is not there is a failure.
  virtual Result<std::optional<Entry>> Stat(const std::string& path) const = 0;
  virtual Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const = 0;
  virtual const BucketKeys& keys() const = 0;
};

}  // namespace hivemend
