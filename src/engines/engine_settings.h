#pragma once

#include <string_view>

#include "engines/profile.h"
#include "model/table.h"

namespace hivemend {

/// The one setting that every engine has, and whose value is not on or off.
inline constexpr const char* kZoneSetting = "user.timezone";

/// Sets one of an engine's settings, by the name that the engine gives it.
Status SetSwitch(EngineProfile& engine, std::string_view key, std::string_view value);
Strings SettingNames(const EngineProfile& engine);

/// The engine once for each name/position switch that it has, with that switch flipped.
Engines WithEachMatchingFlipped(const EngineProfile& engine);

/// The engine with the switches that the table's own properties set; nothing if they set none.
std::optional<EngineProfile> SteeredByTable(const EngineProfile& engine, const Table& table);

/// The engine once for each value of each of its settings, which is then the last of its `switches`.
Engines WithEachSwitchSet(const EngineProfile& engine);

}  // namespace hivemend
