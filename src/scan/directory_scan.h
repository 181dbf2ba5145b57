#pragma once

#include "formats/data_file.h"
#include "scan/table_scan.h"
#include "storage/listing.h"

namespace hivemend {

struct ScannedFile {
  ListedFile listed;
  Result<FileFacts> facts;
};

/// One location, listed and, depth allowing, with each file described.
struct DirectoryScan {
  DirectoryFacts facts;
  std::optional<Error> failure;  ///< Why its presence is unknown.
  bool unreachable = false;      ///< No store or mapping leads there.
  std::string path;              ///< In its store.
  std::vector<TableKind> marks;
  Strings link_targets;
  std::vector<ScannedFile> files;
};

/// `schemas` is null to list without opening any file.
DirectoryScan ScanDirectory(const ScanContext& context, const std::string& location, const Expectation& expected,
                            SchemaCache* schemas);

DirectoryFacts Summarise(const Listing& listing);

}  // namespace hivemend
