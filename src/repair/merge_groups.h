#pragma once

#include "formats/merge_files.h"
#include "repair/rewrite.h"
#include "storage/resolver.h"

namespace hivemend {

/// A small file is fetched whole, and a large remote one into TMPDIR, so that its readers make no request for each
/// piece.
Result<std::unique_ptr<InputFile>> FetchFile(const Address& address, std::uint64_t listed_size);

/// Sorts one partition's files into those that become one. A plan and its run ask the same way.
struct FileGrouper {
  struct Group {
    Inventory files;  ///< By name. The merged file takes the first one's.
    bool is_encoded = false;
  };

  /// Each suffix is a whole location. A file that is merged with none is a group of one.
  Result<std::vector<Group>> GroupsOf(const Inventory& files) const;

  const Resolver& resolver;
  const Compaction& compaction;
  FileFormat format;
  const Fields& columns;
  int threads = 1;
  /// What else two files must have in common; may be null.
  std::function<Result<std::string>(const InventoryItem&, const FileSchema&)> also_alike;
};

/// The bucket in a file's name, as Hive or Spark puts it.
std::optional<std::int64_t> BucketOfFile(std::string_view name);

}  // namespace hivemend
