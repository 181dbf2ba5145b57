#pragma once

#include <optional>
#include <vector>

#include "base/result.h"

namespace hivemend {

/// One of Java's patterns for dates, such as yyyy/MM/dd'T'HH, in UTC. Times are seconds since 1970.
class DatePattern {
 public:
  /// Fails as kUnsupported for any field but numbers of the year, month, day, hour, minute and second.
  static Result<DatePattern> Compile(std::string_view pattern);

  std::string Format(std::int64_t time) const;

  /// Only what Format would give. Fields that the pattern lacks are at their start.
  std::optional<std::int64_t> Parse(std::string_view text) const;

  /// Whether it has a field of one of these letters.
  bool Has(std::string_view letters) const;

 private:
  struct Part {
    char letter = 0;  ///< 0 for literal text.
    std::string text;
  };

  std::vector<Part> parts_;
};

}  // namespace hivemend
