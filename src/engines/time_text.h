#pragma once

#include "base/result.h"
#include "base/text.h"
#include "types/datetime.h"

namespace hivemend {

/// A time with an offset from UTC, as ISO 8601 spells it.
struct ZonedTime {
  Timestamp wall_clock;
  std::int64_t offset_seconds = 0;

  Timestamp InUtc() const { return {wall_clock.seconds - offset_seconds, wall_clock.nanos}; }
};

std::optional<ZonedTime> ParseZonedTime(std::string_view text);

/// Whether it is a time with a zone, or without seconds. No engine reads those from text by default.
bool IsTimeInOtherForm(std::string_view text);

/// By the first of a table's `timestamp.formats` that fits; nothing if none does. It fails on a pattern that has more
/// than numbers and quoted text.
Result<std::optional<Timestamp>> ParseByFormats(std::string_view text, const Strings& formats);

}  // namespace hivemend
