#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/store.h"

namespace hivemend {

/// The directories that one flat listing of an object store implies. Paths are below the listed prefix, "" or "/a/b".
class ObjectTree {
 public:
  /// `entry` need not have its name.
  void Add(std::string_view path, Entry entry);
  /// Call once, after the last Add.
  void Finish();

  bool empty() const { return directories_.empty(); }
  Result<std::vector<Entry>> List(std::string_view path) const;

 private:
  std::vector<Entry>& Directory(std::string_view path);

  std::map<std::string, std::vector<Entry>, std::less<>> directories_;
};

/// What EMR and the old s3n connector append to the name of an object that stands for a directory.
inline constexpr std::string_view kFolderSuffix = "_$folder$";

}  // namespace hivemend
