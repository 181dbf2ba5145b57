#include "catalog/write_limits.h"

#include "model/location.h"

namespace hivemend {
namespace {

/// A root in a server's settings often names no host.
bool LiesIn(const std::string& location, const std::string& root) {
  const Location inner = Location::Parse(location);
  const Location outer = Location::Parse(root);
  return (outer.authority.empty() || EqualsIgnoringCase(inner.authority, outer.authority)) &&
         IsWithin(inner.path, outer.path);
}

}  // namespace

std::string WriteLimits::LocationObjection(const Table& table, const Database& database) const {
  const bool in_other_catalog = database.name.contains('#');
  if (managed_root.empty() || in_other_catalog || database.locations.empty()) return "";
  const bool has_own_root = database.locations.size() > 1;
  if (table.type == "MANAGED_TABLE") {
    const std::string& root = has_own_root ? database.locations[1] : managed_root;
    return LiesIn(table.location, root) ? "" : fmt::format("a managed table must be inside {}", root);
  }
  if (keeps_to_database && !LiesIn(table.location, database.locations[0]))
    return fmt::format("an external table must be inside {}", database.locations[0]);
  const std::string& root = keeps_to_database && has_own_root ? database.locations[1] : managed_root;
  const bool trespasses = (keeps_to_database ? has_own_root : keeps_external_out) && LiesIn(table.location, root);
  return trespasses ? fmt::format("an external table must not be inside {}", root) : "";
}

}  // namespace hivemend
