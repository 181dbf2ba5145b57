#pragma once

#include "formats/data_file.h"
#include "scan/footer_cache.h"
#include "scan/table_scan.h"
#include "storage/listing.h"

namespace hivemend {

struct ScannedFile {
  ListedFile listed;
  Result<FileFacts> facts;
  bool is_passed_over = false;  ///< By `--sample`.
  std::uint64_t cache_key = 0;
  std::optional<std::size_t> cache_entry;  ///< Where its facts came from.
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
  Parameters undecoded;  ///< By file, why it could be described but not decoded.
  Strings repeated_outputs;
  bool is_flat = false;  ///< It holds only files, so its own time tells when one comes or goes.
};

/// `schemas` is null to list without opening any file. With `unchanged` files, it is not listed if the cache knows each
/// to be sound.
DirectoryScan ScanDirectory(const ScanContext& context, const std::string& location, const Expectation& expected,
                            SchemaCache* schemas, const FooterCache* cache = nullptr,
                            const std::vector<ListedFile>* unchanged = nullptr);

DirectoryFacts Summarise(const Listing& listing);

}  // namespace hivemend
