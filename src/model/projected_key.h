#pragma once

#include <functional>

#include "model/table.h"
#include "types/date_pattern.h"

namespace hivemend {

/// The values that partition projection gives one key, from the table's `projection.KEY.*`.
class ProjectedKey {
 public:
  /// Why a directory's value is not among them.
  struct Miss {
    enum class Kind : std::uint8_t {
      kOutside,
      kExpired,  ///< Before a range that moves with the clock.
      kEarly,    ///< Within a day of one, as a writer in a zone east of UTC is.
    };

    Kind kind = Kind::kOutside;
    std::string why;
  };

  /// Fails as kInvalid for what the engines refuse, and as kUnsupported for what is not modelled.
  static Result<ProjectedKey> Of(const Parameters& parameters, const Field& key, std::int64_t now);

  /// Trino `trims` the values of an enum, and Athena does not.
  std::optional<Miss> Check(const std::string& value, bool trims) const;

  /// As a query shows a value that fits.
  std::string Shown(const std::string& value) const;

  std::string name;
  std::size_t slashes = 0;  ///< In each value.
  bool is_injected = false;
  std::string trinos_objection;  ///< Why Trino refuses what Athena takes.

 private:
  enum class Sort : std::uint8_t { kEnum, kInteger, kDate, kInjected };

  /// So many months, or else seconds.
  struct Span {
    std::int64_t months = 0;
    std::int64_t seconds = 0;

    static std::optional<Span> Of(std::int64_t count, std::string_view unit);
    std::int64_t After(std::int64_t time, std::int64_t times = 1) const;
  };

  using Property = std::function<std::string(std::string_view)>;

  Status ReadEnum(const Property& property);
  Status ReadIntegers(const Property& property);
  Status ReadDates(const Property& property, std::int64_t now);
  Result<std::int64_t> DateBound(std::string_view text, std::int64_t now);
  std::optional<Miss> CheckInteger(const std::string& value) const;
  std::optional<Miss> CheckDate(const std::string& value) const;

  Sort sort_ = Sort::kInjected;
  Kind column_ = Kind::kString;
  Strings values_;
  std::string range_;
  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
  std::int64_t interval_ = 1;
  std::int64_t digits_ = 1;
  std::string format_;
  DatePattern pattern_;
  Span step_;
};

}  // namespace hivemend
