#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hivemend {

/// What tells a file from one that replaced it with the same size, within the same second.
struct FineStamp {
  std::int32_t nanoseconds = 0;  ///< Of its time, which a faithful copy keeps.
  std::uint64_t serial = 0;      ///< Of its inode and that inode's last change, or its id on HDFS. No copy keeps it.

  bool operator==(const FineStamp&) const = default;
};

/// One file, directory or object at or below a place.
struct InventoryItem {
  /// What follows the place's own path: "" for a file that is the place, "/" for its directory, "/a/b", or "/a/".
  std::string suffix;
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::string version;  ///< Changes when a file is written again, and not when it is renamed.
  bool is_link = false;
  FineStamp fine;
  bool is_archived = false;  ///< In a storage class that must be restored before it is read.

  bool IsDirectory() const { return suffix.ends_with('/'); }
  /// Whether engines would read it.
  bool IsData() const;
  bool operator==(const InventoryItem&) const = default;
};

/// All that a move of a place takes along, hidden files too, by suffix. Links are not followed. Empty if nothing is
/// there.
using Inventory = std::vector<InventoryItem>;

using ItemsByPath = std::map<std::string, InventoryItem, std::less<>>;

/// The inventory of one place among them. On a flat store, that includes the marker beside it.
Inventory PartOf(const ItemsByPath& items, const std::string& place, bool is_flat);

/// "FILES/BYTES/HASH", which changes with any name, size or version. Plans and journals store it.
std::string MarkOf(const Inventory& inventory);

/// The same of the names and sizes of its data alone, which a copy keeps too.
std::string DataMarkOf(const Inventory& inventory);

/// Why it cannot be moved faithfully; empty if it can.
std::string ObstacleIn(const Inventory& inventory);

/// Of any item, directories too.
std::int64_t NewestIn(const Inventory& inventory);

}  // namespace hivemend
