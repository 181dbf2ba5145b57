#pragma once

#include "formats/iceberg/metadata.h"
#include "storage/resolver.h"

namespace hivemend {

/// Fails as kAbsent only if that is proved.
Result<std::unique_ptr<InputFile>> OpenAt(const Resolver& resolver, const std::string& location);

Result<IcebergMetadata> LoadIcebergMetadata(const Resolver& resolver, const std::string& location);

/// A metadata file of the same table that descends from another.
struct LaterMetadata {
  std::string location;
  std::int64_t written_at = 0;

  /// The commits between the two. With none, this may be the attempt of a writer that failed or is still at work.
  std::size_t commits_between = 0;
};

/// The one that has come furthest from the metadata at `pointer`.
std::optional<LaterMetadata> FindLaterMetadata(const Resolver& resolver, const std::string& pointer,
                                               const IcebergMetadata& metadata);

}  // namespace hivemend
