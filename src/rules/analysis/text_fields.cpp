#include "rules/analysis/text_fields.h"

#include <algorithm>

namespace hivemend {

Strings ColumnsWhere(const FileSample& sample, const FieldTest& passes) {
  Strings columns;
  for (std::size_t i = 0; i < sample.truth.size(); ++i) {
    const Field& column = sample.truth[i];
    // A field that no column claims keeps the type of raw text.
    if (column.type.encoding == Encoding::kText) continue;
    if (std::ranges::any_of(sample.rows, [&](const Values& row) {
          return i < row.size() && passes(column, BytesOf(row[i]).value_or(""));
        }))
      columns.push_back(column.name);
  }
  return columns;
}

}  // namespace hivemend
