#include "model/location.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace hivemend {
namespace {

bool IsSchemeCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '+' || c == '-' || c == '.'; }

std::string NormalPath(std::string_view path) {
  if (path.starts_with('/') && !path.ends_with('/') && !path.contains("//") && !path.contains("/."))
    return std::string(path);
  std::string normal;
  for (const std::string_view part : Split(path, '/')) {
    if (part == "..") {
      normal.erase(normal.empty() ? 0 : normal.rfind('/'));
    } else if (!part.empty() && part != ".") {
      normal.append("/").append(part);
    }
  }
  return normal;
}

}  // namespace

Location Location::Parse(std::string_view text) {
  Location location;
  const std::size_t colon = text.find(":/");
  if (colon != std::string_view::npos && std::ranges::all_of(text.substr(0, colon), IsSchemeCharacter)) {
    location.scheme = Lower(text.substr(0, colon));
    text.remove_prefix(colon + 1);
    if (text.starts_with("//")) {
      const std::size_t end = std::min(text.find('/', 2), text.size());
      location.authority = Lower(text.substr(2, end - 2));
      text.remove_prefix(end);
    }
  }
  if (location.scheme == "s3a" || location.scheme == "s3n") location.scheme = "s3";
  if (location.scheme == "file") location.authority.clear();
  if (location.scheme == "hdfs" && location.authority.ends_with(":8020")) {
    location.authority.erase(location.authority.rfind(':'));
  }
  location.path = NormalPath(text);
  return location;
}

std::string Location::FileSystem() const { return scheme.empty() ? "" : scheme + "://" + authority; }

bool IsObjectScheme(std::string_view scheme) {
  return Contains({"s3", "gs", "oss", "cosn", "obs", "abfs", "abfss", "wasb", "wasbs"}, scheme);
}

bool IsWithin(std::string_view inner, std::string_view outer) {
  return inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '/');
}

std::string JoinPath(std::string_view directory, std::string_view name) {
  std::string path;
  path.reserve(directory.size() + name.size() + 1);
  path = directory;
  if (!name.empty() && !path.ends_with('/')) path += '/';
  return path.append(name);
}

std::string OriginalOfCopy(std::string_view location) {
  const std::size_t place = location.find(fmt::format("/{}", kMigrationName));
  const std::size_t data = location.find("/data/", place);
  return data == std::string_view::npos ? "" : JoinPath(location.substr(0, place), location.substr(data + 6));
}

std::string WithoutCredentials(std::string_view text) {
  std::string kept(text);
  for (std::size_t at = kept.find("://"); at != std::string::npos; at = kept.find("://", at + 1)) {
    std::string_view authority = std::string_view(kept).substr(at + 3, kept.find('/', at + 3) - at - 3);
    // A secret key may hold slashes, and a bucket has no port.
    const bool is_bucket = Lower(std::string_view(kept).substr(at - std::min<std::size_t>(at, 3), 3)).contains("s3");
    if (const std::size_t sign = kept.find('@', at);
        is_bucket && authority.contains(':') && !authority.contains('@') && sign != std::string::npos)
      authority = std::string_view(kept).substr(at + 3, sign - at - 2);
    const std::size_t end = authority.rfind('@');
    if (end != std::string_view::npos && authority.find(':') < end) kept.erase(at + 3, end + 1);
  }
  return kept;
}

std::string WithoutEndSlash(std::string_view path) {
  return std::string(path.substr(0, path.find_last_not_of('/') + 1));
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view ParentPath(std::string_view path) { return path.substr(0, path.contains('/') ? path.rfind('/') : 0); }

std::string_view RootBeside(std::string_view location) {
  const std::size_t side = location.rfind(fmt::format("/{}", kSideName));
  return side == std::string_view::npos ? "" : location.substr(0, side);
}

std::string_view QuarantineOf(std::string_view path) {
  const std::size_t at = path.find("/" + std::string(kQuarantineName));
  const std::size_t end = at == std::string_view::npos ? at : path.find('/', at + 1);
  return path.substr(0, end == std::string_view::npos ? 0 : end);
}

}  // namespace hivemend
