#pragma once

#include <map>
#include <memory>

#include "model/facts.h"
#include "rules/analysis/file_sample.h"

namespace hivemend {

/// Files that are alike, wherever they lie. Of its layout's members, `storage` and `partitions` mean nothing, and
/// `format` is what the files were read or written as.
struct FileGroup {
  Layout layout;
};

/// What lies at one location.
struct Directory {
  DirectoryFacts facts;
  BucketFiles buckets;
  std::vector<std::shared_ptr<const FileGroup>> groups;
};

/// The files of a table, apart from how the metastore declares them.
struct TableFiles {
  std::map<std::string, Directory> partitions;  ///< By name, which is empty for an unpartitioned table.
  Presence root = Presence::kUnknown;
  std::optional<DirectoryFacts> at_spark_path;
  std::string avro_schema;
  std::vector<NotChecked> not_checked;
};

/// Notes in each group whose values its columns hold, so that this outlives the column lists that show it.
TableFiles FilesOf(const TableFacts& facts);

/// The files that an engine writes under a column list.
FileGroup FilesWritten(const FileFormat& format, const Fields& columns, bool names_orc_columns,
                       const std::string& location);

}  // namespace hivemend
