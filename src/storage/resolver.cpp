#include "storage/resolver.h"

#include <algorithm>
#include <filesystem>

#include "base/wording.h"

namespace hivemend {
namespace {

Result<std::string> LocalDirectory(std::string_view text) {
  const Location location = Location::Parse(text);
  if (!location.scheme.empty() && location.scheme != "file") {
    return Unsupported("only a local directory or mount can be read, and not {}://", location.scheme);
  }
  std::error_code failed;
  const std::filesystem::path real = std::filesystem::canonical(location.scheme.empty() ? text : location.path, failed);
  if (failed) return Invalid("{}: {}", text, failed.message());
  if (!std::filesystem::is_directory(real, failed)) return Invalid("{} is not a directory", text);
  return real == "/" ? "" : real.string();
}

}  // namespace

std::string Address::Identity() const { return Location::Parse("file:" + store->RealPath(path)).ToString(); }

Result<Resolver> Resolver::Create(const Strings& mappings) {
  Resolver resolver;
  for (const std::string& mapping : mappings) {
    // Either side may hold an equals sign, as partitions do, so the split is the first whose right side exists.
    Result<std::string> to = Invalid("expected FROM=TO");
    std::size_t equals = mapping.find('=');
    for (; equals != std::string::npos && equals > 0; equals = mapping.find('=', equals + 1)) {
      to = LocalDirectory(std::string_view(mapping).substr(equals + 1));
      if (to) break;
    }
    if (!to) return Within("--map " + mapping, to.error());
    resolver.mappings_.push_back({Location::Parse(mapping.substr(0, equals)).ToString(), *to});
  }
  std::ranges::stable_sort(resolver.mappings_, std::greater(), [](const Mapping& each) { return each.from.size(); });
  return resolver;
}

void Resolver::SetWarehouse(std::string_view location) { warehouse_ = Location::Parse(location); }

Location Resolver::Qualified(std::string_view location) const {
  Location qualified = Location::Parse(location);
  if (qualified.scheme.empty()) qualified.scheme = warehouse_.scheme;
  if (qualified.authority.empty() && qualified.scheme == warehouse_.scheme) qualified.authority = warehouse_.authority;
  return qualified;
}

Result<Address> Resolver::Resolve(std::string_view location) const {
  if (location.empty()) return Fail(ErrorKind::kUnreadable, "it has no location");
  const Location qualified = Qualified(location);
  const auto local = [](const std::string& path, bool mapped) {
    return Address{&LocalStore(), path.empty() ? "/" : path, mapped};
  };
  for (const std::string& spelling : {qualified.ToString(), Location::Parse(location).ToString()}) {
    for (const Mapping& mapping : mappings_) {
      if (IsWithin(spelling, mapping.from)) return local(mapping.to + spelling.substr(mapping.from.size()), true);
    }
  }
  if (qualified.scheme.empty() || qualified.scheme == "file") return local(qualified.path, false);
  const bool in_warehouse = IsWithin(qualified.ToString(), warehouse_.ToString());
  return Fail(ErrorKind::kUnreadable,
              "there is no way to reach it; give --map {}=DIRECTORY, where it is mounted or copied",
              ShellQuoted(in_warehouse ? warehouse_.ToString() : qualified.FileSystem()));
}

std::string Resolver::Identity(std::string_view location) const {
  const Result<Address> address = Resolve(location);
  return address ? address->Identity() : Qualified(location).ToString();
}

}  // namespace hivemend
