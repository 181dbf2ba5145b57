#pragma once

#include <string_view>

#include "engines/profile.h"

namespace hivemend {

/// Sets one of an engine's switches, by the name that the engine gives it.
Status SetSwitch(EngineProfile& engine, std::string_view key, std::string_view value);
Strings SwitchNames(const EngineProfile& engine);

/// The engine once for each name/position switch that it has, with that switch flipped.
Engines WithEachMatchingFlipped(const EngineProfile& engine);

}  // namespace hivemend
