#pragma once

#include <optional>
#include <set>

#include "base/workers.h"
#include "storage/resolver.h"

namespace hivemend {

/// The way by which a run reaches the files that it changes. It keeps a run on a snapshot within its sandbox.
class FileAccess {
 public:
  /// `sandbox` is an identity, empty if a snapshot was given none, and nothing for a live metastore.
  FileAccess(const Resolver& resolver, std::optional<std::string> sandbox, int max_requests, bool writes,
             bool is_offline = false)
      : resolver_(resolver),
        sandbox_(std::move(sandbox)),
        max_requests_(max_requests),
        writes_(writes),
        is_offline_(is_offline) {}

  const std::optional<std::string>& sandbox() const { return sandbox_; }

  bool is_offline() const { return is_offline_; }

  /// A slash at the end is kept: to an object store it is part of the key.
  Result<Address> Reach(const std::string& location) const;

  /// Of the one object at the address, where the store has only objects.
  static Result<Inventory> Look(const Address& address);

  Result<std::unique_ptr<StoreWriter>> WriterFor(const Address& address) const;

  /// Makes the directories that a path needs above it.
  Status MakeWayTo(const Address& address) const;

  /// Removes the directories of a quarantine that these places in it have left empty.
  void Prune(const Strings& locations) const;

  /// The same for a whole quarantine, or a side directory.
  void RemoveEmptyDirectories(const std::string& top) const;
  /// Each that is empty, once those within it have gone.
  void RemoveIfEmpty(const std::set<std::string>& directories) const;

  /// Runs the tasks at once where the store is remote, and starts none after a failure. One in doubt is the one given.
  Status ForEach(bool is_remote, std::size_t count, const std::function<Status(std::size_t)>& task) const;
  static Status ForEachOn(int threads, std::size_t count, const std::function<Status(std::size_t)>& task);

 private:
  const Resolver& resolver_;
  std::optional<std::string> sandbox_;
  int max_requests_;
  bool writes_;
  bool is_offline_;
};

}  // namespace hivemend
