#pragma once

#include <mutex>

#include "base/workers.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/glue/glue_rows.h"

namespace hivemend {

/// A copy of a Data Catalog in the making. The mutex guards the rows and the gaps.
struct GlueCopy {
  const CopyScope& scope;
  Workers workers;
  GlueRows rows;
  CopyGaps gaps;
  std::mutex mutex;
  std::atomic<bool> lacks_statistics = false;
};

/// What the second pass needs of a table.
struct GlueTable {
  TableName name;
  const GlueApi* catalog = nullptr;
  std::string own_name;  ///< In that catalog, which a resource link may have led to.
  Strings keys;
  Strings columns;
  bool has_versions = false;

  std::string FullName() const { return name.database + "." + name.name; }
};

/// Is given each partition once, with its name, by one thread at a time. Returns false for no more.
using GluePartitionVisitor = std::function<bool(const std::string&, const Json&)>;

Status ForEachGluePartition(const GlueApi& api, const std::string& table, const Strings& keys, bool only_names,
                            Workers& workers, const GluePartitionVisitor& visit);

/// Its partitions and statistics. What cannot be read becomes a gap.
void CopyGlueTableDetails(GlueCopy& copy, const GlueTable& table);

}  // namespace hivemend
