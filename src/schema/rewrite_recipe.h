#pragma once

#include "schema/column_mapping.h"

namespace hivemend {

/// Whether files of this format can be rewritten.
bool IsRewritable(const FileFormat& format);

/// What becomes of the files of one layout.
struct RewriteRecipe {
  std::string format;
  std::string file_columns;  ///< As ToString spells them.
  bool is_named = true;
  std::size_t width = 0;  ///< The fields of a line that are accounted for. Any more stay at its end.
  Strings partitions;     ///< Sorted.
  Strings files;          ///< Sorted. Only where a partition holds such files in several orders.
  ColumnMapping mapping;

  /// The copy has no field ids, Parquet's lists in three levels, and no calendar in ORC. It is not stored: only a
  /// migration asks for it.
  bool is_for_iceberg = false;
};

}  // namespace hivemend
