#include "model/file_profile.h"

#include <algorithm>

namespace hivemend {

void LeafProfile::See(const Value& value) {
  if (const auto* time = value.If<Timestamp>()) {
    has_nanoseconds = has_nanoseconds || time->nanos % 1000 != 0;
    earliest_day = std::min(earliest_day, time->Day().days);
  }
  if (const auto* day = value.If<Date>()) {
    earliest_day = std::min(earliest_day, day->days);
    has_shifted_days = has_shifted_days || day->Rebased().days != day->days;
  }
  if (const auto* text = value.If<std::string>()) is_padded = is_padded || text->ends_with(' ');
}

}  // namespace hivemend
