#pragma once

#include <span>

#include "model/file_facts.h"
#include "model/file_profile.h"
#include "storage/store.h"

namespace hivemend {

/// Of a Parquet, ORC or Avro file that was described as sound.
Result<FileProfile> ProfileFile(const InputFile& file, const FileTraits& traits);

/// Shows every value of these leaves, which are in ascending order, to their profiles.
Status ReadLeaves(const InputFile& file, const FileTraits& traits, std::span<const std::size_t> leaves,
                  FileProfile& profile);

}  // namespace hivemend
