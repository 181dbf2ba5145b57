#include "schema/rewrite_recipe.h"

namespace hivemend {

bool IsRewritable(const FileFormat& format) {
  return format.serde == Serde::kParquet || format.serde == Serde::kOrc ||
         (format.container == Container::kText &&
          (format.serde == Serde::kDelimited || format.serde == Serde::kOpenCsv));
}

}  // namespace hivemend
