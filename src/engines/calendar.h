#pragma once

#include <optional>
#include <string>

#include "engines/profile.h"
#include "model/file_facts.h"
#include "types/datetime.h"

namespace hivemend {

/// The calendar in which the engine names a file's days before 1582. Nothing if it refuses such days.
std::optional<Calendar> CalendarUsed(const EngineProfile& engine, const FileTraits& file);

/// A day as the Julian calendar names it.
std::string JulianName(Date day);

}  // namespace hivemend
