#pragma once

#include <string>
#include <string_view>

namespace hivemend {

/// A location in the one spelling that all its aliases share: `s3a` is `s3`, hosts are in lower case, default ports
/// are dropped, and the path has no doubled or trailing slash, "." or "..". Percent signs are left alone, since
/// Hadoop stores paths as they are on disk.
struct Location {
  std::string scheme;  ///< Empty when none was given.
  std::string authority;
  std::string path;  ///< "" for the root, else "/a/b".

  static Location Parse(std::string_view text);
  std::string FileSystem() const;
  std::string ToString() const { return FileSystem() + path; }
};

/// Whether its authority is a bucket, which has keys and no directories.
bool IsObjectScheme(std::string_view scheme);

/// Whether `inner` is `outer` or lies below it, by whole components. Both must be spelt alike.
bool IsWithin(std::string_view inner, std::string_view outer);
std::string JoinPath(std::string_view directory, std::string_view name);
std::string_view BaseName(std::string_view path);
std::string WithoutEndSlash(std::string_view path);

/// All before the last slash; empty if there is none.
std::string_view ParentPath(std::string_view path);

/// The directory in which files wait for `purge`. Engines pass over its name. That of a rewrite has more after it.
inline constexpr std::string_view kQuarantineName = ".hivemend-quarantine";

/// The quarantine that a path lies below; empty if none.
std::string_view QuarantineOf(std::string_view path);
inline bool IsInQuarantine(std::string_view path) { return !QuarantineOf(path).empty(); }
/// A partition that is switched without a pause moves to ROOT/_hivemend-ID/NAME, and a whole table to
/// ROOT/_hivemend-ID/data. Readers of ROOT pass over that name.
inline constexpr std::string_view kSideName = "_hivemend-";
/// ROOT, for a location within such a side directory; else empty.
std::string_view RootBeside(std::string_view location);

/// A migration writes only within ROOT/_iceberg-ID, which Hive's readers pass over. Its copy of ROOT/PATH is data/PATH
/// there.
inline constexpr std::string_view kMigrationName = "_iceberg-";

/// ROOT/PATH, for such a copy; else empty.
std::string OriginalOfCopy(std::string_view location);

/// Without the keys that old S3 locations carry: "s3n://KEY:SECRET@bucket/a" becomes "s3n://bucket/a".
std::string WithoutCredentials(std::string_view text);

}  // namespace hivemend
