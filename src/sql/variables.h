#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/source_place.h"
#include "model/table.h"
#include "sql/mapped_text.h"

namespace hivemend {

/// What `${x}`, `${hivevar:x}`, `${hiveconf:x}` and `{{ x }}` stand for. The environment is never read.
class Variables {
 public:
  static constexpr std::size_t kMaxGrowth = std::size_t{1} << 20;

  /// Values given from outside win over those that a script sets.
  explicit Variables(const Parameters& given);

  void Set(std::string_view name, std::string_view value);

  /// Placeholders with no value stay, as do those past kMaxGrowth. Nothing if none was replaced.
  std::optional<MappedText> Expand(std::string_view text) const;

 private:
  const std::string* Find(std::string_view placeholder) const;

  Parameters given_;
  Parameters set_;
};

/// The name that `--var` would give a placeholder a value by.
std::string VariableName(std::string_view placeholder);
/// Says how to give it one.
std::string NeedsValue(std::string_view placeholder);

/// Whether a statement, as it is written, has a placeholder anywhere but in a string or as what something is compared
/// with. Another value there could make it a statement about other tables or columns.
bool HasVariableBeyondValues(std::string_view text);

}  // namespace hivemend
