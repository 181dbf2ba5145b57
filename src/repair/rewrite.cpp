#include "repair/rewrite.h"

#include "model/location.h"

namespace hivemend {
namespace {

std::string Mirrored(const Rewrite& rewrite, std::string_view side, std::string_view location) {
  const Location inner = Location::Parse(location);
  const Location root = Location::Parse(rewrite.root);
  if (IsWithin(inner.ToString(), root.ToString()))
    return fmt::format("{}/{}{}", rewrite.place, side, inner.path.substr(root.path.size()));
  // HDFS takes no colon in a name.
  return fmt::format("{}/{}-elsewhere/at{}{}", rewrite.place, side, ReplaceAll(inner.authority, ":", "-"), inner.path);
}

}  // namespace

std::string Rewrite::CopyOf(std::string_view location) const { return Mirrored(*this, "new", location); }

std::string Rewrite::BackupOf(std::string_view location) const { return Mirrored(*this, "old", location); }

std::string Rewrite::Side() const {
  const std::string_view base = partitions == Strings{""} && !RootBeside(root).empty() ? RootBeside(root) : root;
  return JoinPath(base, fmt::format("{}{}", kSideName, place.substr(place.rfind('-') + 1)));
}

std::string Rewrite::SideOf(std::string_view location) const {
  const std::string side = Side();
  std::string below = Location::Parse(location).path;
  below.erase(0, Location::Parse(ParentPath(side)).path.size());
  if (below.starts_with(fmt::format("/{}", kSideName))) return side + below.erase(0, below.find('/', 1));
  return side + (partitions == Strings{""} ? "/data" : "") + below;
}

std::string CopyBeside(std::string_view backup) {
  return std::string(backup).replace(QuarantineOf(backup).size(), 4, "/new");
}

}  // namespace hivemend
