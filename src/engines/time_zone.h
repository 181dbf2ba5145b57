#pragma once

#include "engines/profile.h"
#include "model/file_facts.h"
#include "types/datetime.h"

namespace hivemend {

/// The zones in which an engine shows the timestamps of one file. Empty for one that shows them as they are stored.
struct ZonesUsed {
  std::string cluster;  ///< Empty in UTC.
  std::string int96;
  std::string instants;
  std::string wall_clocks;

  const std::string& For(const Type& stored) const {
    return stored.encoding == Encoding::kInt96 ? int96 : stored.is_wall_clock ? wall_clocks : instants;
  }
};

ZonesUsed ZonesOf(const EngineProfile& engine, bool by_own_reader, const FileTraits& file);

/// The wall clock in a zone, such as Asia/Shanghai or GMT+08:00, at a time in UTC. It fails on a zone that is unknown.
Result<Timestamp> InZone(Timestamp time, const std::string& zone);

bool IsUtc(const std::string& zone);

}  // namespace hivemend
