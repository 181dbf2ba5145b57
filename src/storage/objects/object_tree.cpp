#include "storage/objects/object_tree.h"

#include <algorithm>

#include "model/location.h"

namespace hivemend {

std::vector<Entry>& ObjectTree::Directory(std::string_view path) {
  if (const auto found = directories_.find(path); found != directories_.end()) return found->second;
  if (!path.empty()) Directory(ParentPath(path)).push_back({std::string(BaseName(path)), true});
  return directories_[std::string(path)];
}

void ObjectTree::Add(std::string_view path, Entry entry) {
  if (path.contains("//")) return;  // Hadoop cannot name such a key, so no engine reads it.
  if (path.ends_with(kFolderSuffix) && BaseName(path) != kFolderSuffix) {
    Directory(path.substr(0, path.size() - kFolderSuffix.size()));
  } else if (entry.is_directory) {
    Directory(path);
  } else {
    entry.name = BaseName(path);
    Directory(ParentPath(path)).push_back(std::move(entry));
  }
}

void ObjectTree::Finish() {
  for (auto& [path, entries] : directories_) {
    // Some tools mark a directory with an empty object of the same name.
    std::erase_if(entries, [&](const Entry& entry) {
      return !entry.is_directory && entry.size == 0 && directories_.contains(path + "/" + entry.name);
    });
    std::ranges::sort(entries, {}, &Entry::name);
  }
}

Result<std::vector<Entry>> ObjectTree::List(std::string_view path) const {
  if (const auto found = directories_.find(path); found != directories_.end()) return found->second;
  if (const auto parent = directories_.find(ParentPath(path)); parent != directories_.end()) {
    const auto file = std::ranges::lower_bound(parent->second, BaseName(path), {}, &Entry::name);
    if (file != parent->second.end() && file->name == BaseName(path)) {
      return std::vector{Entry{.size = file->size, .modified = file->modified, .is_archived = file->is_archived}};
    }
  }
  return Fail(ErrorKind::kAbsent, "no such file or directory");
}

}  // namespace hivemend
