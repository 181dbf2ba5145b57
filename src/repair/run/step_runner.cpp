#include "repair/run/step_runner.h"

#include <algorithm>

namespace hivemend {

std::string ChangeWords(std::string_view field, std::optional<std::string_view> was,
                        std::optional<std::string_view> is) {
  const std::string before = ValueWords(field, was);
  const std::string after = ValueWords(field, is);
  if (before == after && field == state::kColumns) {
    const std::vector<ColumnRecord> old = ColumnsIn(was.value_or(""));
    const std::vector<ColumnRecord> fresh = ColumnsIn(is.value_or(""));
    const auto [one, other] = std::ranges::mismatch(old, fresh, {}, &ColumnRecord::comment, &ColumnRecord::comment);
    if (one != old.end() && other != fresh.end())
      return fmt::format("the comment of {} changed from [{}] to [{}]", one->name, one->comment, other->comment);
  }
  if (before == after) return fmt::format("its {} changed", FieldWords(field));
  return fmt::format("its {} changed from [{}] to [{}]", FieldWords(field), before, after);
}

std::string ItemWords(const std::string& item) {
  if (item == kDatabaseItem || item.starts_with('/') || item.contains(":/")) return item;
  return item.empty() ? "the table" : "partition " + item;
}

}  // namespace hivemend
