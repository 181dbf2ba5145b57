#pragma once

#include <map>
#include <memory>

#include "access_log.h"

namespace hivemend {

/// A file system in memory, which locations reach as fakefs://cluster for as long as it lives.
class FakeStore {
 public:
  static constexpr std::string_view kFileSystem = "fakefs://cluster";
  static constexpr std::int64_t kLongAgo = 1'000'000'000;

  explicit FakeStore(AccessLog& log);
  ~FakeStore();
  FakeStore(const FakeStore&) = delete;
  FakeStore& operator=(const FakeStore&) = delete;

  // These take a location or a path, make the directories above it, and are not logged.
  void Put(const std::string& place, std::string content, std::int64_t modified = kLongAgo);
  void MakeDirectory(const std::string& place);
  void RemoveTree(const std::string& place);
  /// The content of each file below it, by path.
  std::map<std::string, std::string> Files(const std::string& place = "") const;

  struct Tree;

 private:
  std::shared_ptr<Tree> tree_;
};

}  // namespace hivemend
