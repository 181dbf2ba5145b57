#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "types/type.h"

namespace hivemend {

/// What `--partition` selects: comparisons such as `dt>=2024-05-20`, joined by "/", "," or AND.
/// Numeric keys compare as numbers, the others as text.
class PartitionFilter {
 public:
  /// All of the expressions must hold.
  static Result<PartitionFilter> Parse(const Strings& expressions);

  /// Adds a comparison. The key is in lower case.
  void Require(const std::string& key, const std::string& operation, const std::string& value) {
    comparisons_.push_back({key, operation, value});
  }

  bool empty() const { return comparisons_.empty(); }
  const std::string& text() const { return text_; }
  Strings Keys() const;
  /// Whether a table has every key that the filter names.
  bool AppliesTo(const Fields& partition_keys) const;
  bool Matches(std::string_view partition_name, const Fields& partition_keys) const;

 private:
  struct Comparison {
    std::string key;
    std::string operation;
    std::string value;
  };
  static Result<Comparison> TakeComparison(std::string_view& text);

  std::vector<Comparison> comparisons_;
  std::string text_;
};

}  // namespace hivemend
