#pragma once

#include <memory>
#include <string>

#include "base/result.h"

namespace hivemend {

class NewFile;

/// Changes a file system. Only `apply`, `undo` and `purge` hold one. Safe to share between threads.
/// A refusal is kInvalid. After kUnreadable it is not known whether the change was made.
class StoreWriter {
 public:
  virtual ~StoreWriter() = default;

  /// Never replaces anything, and never moves inside `to`. On an object store it moves one object, and finishes a move
  /// that left a copy.
  virtual Status Move(const std::string& from, const std::string& to) = 0;

  /// The user vouches that nothing else writes meanwhile, so a move needs no help from the store against that.
  virtual void AssumeNoOtherWriter() {}

  /// With those above it, if it is missing. A private one is closed to other users.
  virtual Status MakeDirectory(const std::string& path, bool is_private) = 0;

  /// A directory whose parent exists. It gets the owner, group, mode and ACL of another, even if it was there.
  virtual Status MakeDirectoryLike(const std::string& path, const std::string& like) = 0;

  /// A file that will be owned, guarded and stored as another is. It replaces what is there, and may show before it is
  /// whole, so it is only for a quarantine. It must not outlive the writer.
  virtual Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) = 0;

  /// One file, or one directory if it is empty and `path` ends in a slash. What is not there has been removed.
  virtual Status Remove(const std::string& path) = 0;

  /// The same, but where the store can, only while it has this version.
  virtual Status RemoveVersion(const std::string& path, const std::string& /*version*/) { return Remove(path); }
};

}  // namespace hivemend
