#include "engines/time_zone.h"

#include <chrono>

#include "engines/time_text.h"

namespace hivemend {

ZonesUsed ZonesOf(const EngineProfile& engine, bool by_own_reader, const FileTraits& file) {
  ZonesUsed zones{engine.zone};
  if (file.container != Container::kParquet) return zones;
  const TimestampShifts& shifts =
      engine.family == Family::kSpark && !by_own_reader ? engine.serde_parquet.shifts : engine.parquet.shifts;
  const std::string& zone = shifts.obeys_writers_zone && !file.writer_zone.empty() ? file.writer_zone : engine.zone;
  if (zone.empty() || IsUtc(zone)) return zones;
  const bool is_by_java = file.writer.starts_with("parquet-mr") || file.writer.starts_with("Spark");
  if (shifts.int96_by_java && (is_by_java || shifts.int96_by_others)) zones.int96 = zone;
  if (shifts.instants) zones.instants = zone;
  if (shifts.wall_clocks) zones.wall_clocks = zone;
  return zones;
}

Result<Timestamp> InZone(Timestamp time, const std::string& zone) {
  const std::size_t sign = zone.starts_with("GMT") || zone.starts_with("UTC") ? 3 : 0;
  std::string offset = zone.substr(sign);
  if (offset.size() == 2) offset.insert(1, "0");
  if (const std::optional<ZonedTime> fixed = ParseZonedTime("1970-01-01 00:00:00" + offset))
    return Timestamp{time.seconds + fixed->offset_seconds, time.nanos};
  try {
    const std::chrono::sys_seconds moment{std::chrono::seconds(time.seconds)};
    return Timestamp{time.seconds + std::chrono::locate_zone(zone)->get_info(moment).offset.count(), time.nanos};
  } catch (const std::runtime_error&) {
    return Unsupported("the time zone {} is unknown", zone);
  }
}

bool IsUtc(const std::string& zone) {
  return Contains({"UTC", "GMT", "Z", "Etc/UTC", "Etc/GMT", "Universal", "Zulu", "+00:00", "GMT+00:00"}, zone);
}

}  // namespace hivemend
