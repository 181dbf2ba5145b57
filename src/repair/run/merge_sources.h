#pragma once

#include "repair/run/copier.h"

namespace hivemend {

/// The files of one job, which lie in one directory.
class SourceFiles {
 public:
  /// `home` is the first one's address.
  SourceFiles(const CopyJob& job, const Address& home);

  /// From a remote store it fetches the next ones too, side by side. Any thread may ask.
  Result<std::unique_ptr<InputFile>> Open(std::size_t index);
  const Inventory& files() const { return files_; }
  /// Of those that are merged into the first.
  Status CheckUnchanged() const;

 private:
  const CopyJob& job_;
  Address directory_;
  Inventory files_;
  std::mutex mutex_;
  std::map<std::size_t, std::unique_ptr<InputFile>> fetched_;
};

}  // namespace hivemend
