#pragma once

#include <functional>

#include "host/spool.h"
#include "storage/store.h"

namespace hivemend {

/// A file on its way into a store. What has been appended can be read, so that it is verified before it is finished.
class NewFile : public InputFile {
 public:
  using Finisher = std::function<Status(const NewFile&)>;

  explicit NewFile(Spool spool, Finisher finish = nullptr) : spool_(std::move(spool)), finish_(std::move(finish)) {}

  /// A local copy, for a reader that would otherwise make a request for each small piece.
  static Result<std::unique_ptr<InputFile>> Fetch(const InputFile& remote);

  std::uint64_t Size() const override { return spool_.size(); }
  std::size_t CheapRead() const override { return kLocalPage; }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override;

  Status Append(std::string_view bytes);
  /// Makes it whole and durable in its store, with its owner and permissions.
  Status Finish();

  const Spool& spool() const { return spool_; }

 private:
  Spool spool_;
  Finisher finish_;
};

/// Of a part of a file, or of all of it.
Result<std::uint64_t> HashOfRange(const InputFile& file, std::uint64_t offset, std::uint64_t size);

/// Appends a part of a file, and gives what HashOfRange gives for it.
Result<std::uint64_t> CopyRange(const InputFile& file, std::uint64_t offset, std::uint64_t size, NewFile& output);

}  // namespace hivemend
