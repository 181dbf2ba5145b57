#pragma once

#include <string>
#include <vector>

#include "model/file_facts.h"
#include "model/table_kind.h"
#include "storage/resolver.h"

namespace hivemend {

struct ListedFile {
  std::string path;  ///< Below the directory that was listed.
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  Placement placement;
  FineStamp fine;

  bool operator==(const ListedFile&) const = default;
};

/// Everything at and below a location.
struct Listing {
  static constexpr int kMaxDepth = 32;

  std::vector<ListedFile> files;
  std::vector<TableKind> marks;  ///< Of table formats, whose directories are not entered.
  Strings link_targets;
  Strings scratch;  ///< The directories that are named as a running job's.
  bool has_subdirectory = false;
  std::int64_t newest = 0;  ///< Of any entry, directories too.
};

enum class Hidden : std::uint8_t { kSkip, kInclude };

/// Whether every engine passes over a file or directory of this name.
bool IsHiddenName(std::string_view name);
/// Whether engines give this name to a directory that a running job writes in.
bool IsStagingName(std::string_view name);
Placement PlacementOf(std::string_view name, bool nested);

/// A complete listing or a failure. Only the top directory being gone is kAbsent.
Result<Listing> ListTree(const Address& top, Hidden hidden = Hidden::kSkip);

}  // namespace hivemend
