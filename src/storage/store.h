#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/byte_stream.h"
#include "base/result.h"

namespace hivemend {

struct Entry {
  std::string name;
  bool is_directory = false;
  bool is_link = false;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
};

/// An open file, read by ranges.
class InputFile {
 public:
  virtual ~InputFile() = default;
  virtual std::uint64_t Size() const = 0;
  /// Fills `buffer` wholly, or fails.
  virtual Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const = 0;

  /// Fails as kInvalid when the range, which usually comes from the file itself, lies outside it.
  Result<std::string> Read(std::uint64_t offset, std::uint64_t size) const;
  /// The file from its start, in pieces that grow. The file must outlive the source.
  ByteSource Source() const;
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
  virtual Result<std::unique_ptr<InputFile>> Open(const std::string& path) const = 0;
  /// The path with its links followed, as far as it exists.
  virtual std::string RealPath(const std::string& path) const = 0;
};

const StoreReader& LocalStore();

}  // namespace hivemend
