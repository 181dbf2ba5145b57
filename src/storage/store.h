#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/byte_stream.h"
#include "base/result.h"
#include "model/tally.h"
#include "storage/inventory.h"
#include "storage/store_writer.h"

namespace hivemend {

struct Entry {
  std::string name;
  bool is_directory = false;
  bool is_link = false;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  FineStamp fine;
  bool is_archived = false;

  bool operator==(const Entry&) const = default;
};

/// An open file, read by ranges.
class InputFile {
 public:
  static constexpr std::size_t kLocalPage = 4096;

  virtual ~InputFile() = default;
  virtual std::uint64_t Size() const = 0;
  /// Up to this size, a read costs hardly more than the shortest.
  virtual std::size_t CheapRead() const { return std::size_t{64} << 10; }
  /// Fills `buffer` wholly, or fails.
  virtual Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const = 0;

  /// Fails as kInvalid when the range, which usually comes from the file itself, lies outside it.
  Result<std::string> Read(std::uint64_t offset, std::uint64_t size) const;
  /// The file from its start, in pieces that grow. The file must outlive the source.
  ByteSource Source() const;
};

/// While it lives, a store may answer for a whole tree from one listing.
using ListingHold = std::shared_ptr<const void>;

struct PathMove {
  std::string from;
  std::string to;
};

/// The single objects of a store that has no directories and no rename. A path may end in a slash.
class ObjectReader {
 public:
  virtual ~ObjectReader() = default;

  /// The object at exactly this path, or nothing.
  virtual Result<Inventory> Describe(const std::string& path) const = 0;
  virtual Result<bool> AreCopies(const std::string& a, const std::string& b) const = 0;

  /// Whether a deleted object stays, as an older version. Nothing if that cannot be told.
  virtual std::optional<bool> KeepsVersions() const = 0;
};

/// Read access to a file system. Safe to share between threads.
/// Only a definite answer that nothing is there fails as kAbsent.
class StoreReader {
 public:
  virtual ~StoreReader() = default;
  /// All entries by name, or a failure: never a part. A file lists as one entry with an empty name.
  virtual Result<std::vector<Entry>> List(const std::string& path) const = 0;
  /// Succeeds if a file or directory is there.
  virtual Status Probe(const std::string& path) const = 0;
  /// The size from a listing spares the store a request.
  virtual Result<std::unique_ptr<InputFile>> Open(const std::string& path,
                                                  std::optional<std::uint64_t> listed_size) const = 0;
  /// A location that is the same for all spellings of the place, links included.
  virtual std::string Identity(const std::string& path) const = 0;
  /// Says that everything below `path` is about to be listed.
  virtual ListingHold Hold(const std::string& /*path*/) const { return nullptr; }
  virtual bool IsRemote() const { return true; }

  /// All of it, or a failure.
  virtual Result<Inventory> TakeInventory(const std::string& path) const;

  /// Whether two paths lead to one directory although their identities differ, as through a bind mount.
  virtual bool AreOne(const std::string& /*a*/, const std::string& /*b*/) const { return false; }

  /// Null if it has directories.
  virtual const ObjectReader* objects() const { return nullptr; }

  /// Whether a writer still holds the file open, as far as the store tells.
  virtual Result<bool> IsBeingWritten(const std::string& /*path*/, std::uint64_t /*listed_size*/) const {
    return false;
  }

  /// Refuses moves that it can tell would fail.
  virtual Status CheckMoves(std::span<const PathMove> /*moves*/) const { return {}; }

  /// Refuses if it cannot make a file that is guarded as this one is.
  virtual Status CheckWritable(const std::string& /*like*/) const { return {}; }

  /// Refuses so many new files below `path`, stored as the file `like` is, if it can tell that they would not fit.
  virtual Status CheckRoom(const std::string& /*path*/, const Tally& /*tally*/, const std::string& /*like*/) const {
    return {};
  }

  /// It must not outlive the reader.
  virtual std::unique_ptr<StoreWriter> OpenWriter() const = 0;

 protected:
  /// Of the entry itself, and not of where a link leads.
  virtual Result<Entry> Stat(const std::string& path) const = 0;
};

const StoreReader& LocalStore();

}  // namespace hivemend
