#pragma once

#include <functional>
#include <map>

#include "model/file_format.h"
#include "storage/store.h"
#include "types/value.h"

namespace hivemend {

/// One live file of a snapshot. The maps go by field id.
struct ManifestEntry {
  std::string path;
  Container container = Container::kUnknown;
  bool is_delete_file = false;
  std::uint64_t rows = 0;
  std::uint64_t size = 0;
  std::map<int, std::int64_t> nulls;
  std::map<int, std::string> lower_bounds;
  std::map<int, std::string> upper_bounds;

  // These two are only written.
  Values partition;
  std::vector<std::int64_t> split_offsets;
};

/// The manifests that it names. Damage fails as kInvalid.
Result<Strings> ReadManifestList(const InputFile& file);

Status ReadManifest(const InputFile& file, const std::function<void(ManifestEntry)>& take);

}  // namespace hivemend
