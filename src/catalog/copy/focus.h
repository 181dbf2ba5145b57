#pragma once

#include <functional>
#include <optional>
#include <set>

#include "base/text.h"

namespace hivemend {

/// The few tables that a command is about. A back end that can search then leaves out those that have nothing to do
/// with them.
struct Focus {
  Strings tables;  ///< Full names. They need not exist.
  /// The paths by which a location's place may be spelt, on whatever host. Nothing if they are too many.
  std::function<std::optional<Strings>(const std::string& location)> paths_of;
  /// Also the tables whose last ALTER in Hive was within these times.
  std::optional<std::pair<std::int64_t, std::int64_t>> altered;
};

/// What was found around a Focus.
struct Neighbourhood {
  /// Its tables, the views that may read them, what those may read, and all that lie at, above or below `locations`.
  std::set<std::int64_t> ids;
  Strings locations;
  bool lacks_partitions = false;  ///< Of other tables, only their own locations were compared.

  /// As a list for SQL's IN.
  std::string Ids() const;
};

}  // namespace hivemend
