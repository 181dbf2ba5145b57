#include "engines/filters.h"

namespace hivemend {

Reaction OnFilter(const BindingContext& context, const FileTraits& file, const ColumnBinding& column) {
  const Type& stored = column.stored;
  const Type& declared = column.type;
  if (!column.source || column.Obstacle() != nullptr || declared.IsNested()) return Reaction::kReads;
  if (context.engine.filters_before_converting) {
    if (file.container == Container::kParquet && stored.IsNumber() && declared.IsText()) return Reaction::kFails;
    const bool has_statistics = file.container == Container::kOrc || file.container == Container::kParquet;
    if (has_statistics && stored.IsInteger() && declared.kind == Kind::kDecimal) return Reaction::kSkips;
  }
  // Spark finds the statistics by name.
  if (!context.engine.filters_orc_by_stored_type || !context.reading.only_format || file.container != Container::kOrc ||
      !file.schema->named)
    return Reaction::kReads;
  const bool clashes = stored.kind == Kind::kDecimal ? declared.kind != Kind::kDecimal
                       : stored.IsNumber()           ? !declared.IsNumber()
                                                     : stored.IsText() && !declared.IsText();
  return clashes ? Reaction::kFails : Reaction::kReads;
}

}  // namespace hivemend
