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

std::string CopyBeside(std::string_view backup) {
  return std::string(backup).replace(QuarantineOf(backup).size(), 4, "/new");
}

}  // namespace hivemend
