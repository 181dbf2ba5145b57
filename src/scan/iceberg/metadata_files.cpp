#include "scan/iceberg/metadata_files.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace hivemend {

Result<std::unique_ptr<InputFile>> OpenAt(const Resolver& resolver, const std::string& location) {
  HM_ASSIGN(const Address address, resolver.Resolve(location));
  Result<std::unique_ptr<InputFile>> file = address.Open();
  if (file || file.error().kind != ErrorKind::kAbsent) return file;
  const Status proved = resolver.ProvesAbsence(address);
  return proved ? std::move(file) : Fail(ErrorKind::kUnreadable, "{}", proved.error().message);
}

Result<IcebergMetadata> LoadIcebergMetadata(const Resolver& resolver, const std::string& location) {
  return OpenAt(resolver, location).and_then([](const auto& file) { return ReadIcebergMetadata(*file); });
}

std::optional<LaterMetadata> FindLaterMetadata(const Resolver& resolver, const std::string& pointer,
                                               const IcebergMetadata& metadata) {
  constexpr std::size_t kMostRead = 5;
  const std::optional<std::int64_t> own = MetadataVersionOf(BaseName(pointer));
  if (!own || metadata.uuid.empty()) return std::nullopt;
  Strings directories{std::string(ParentPath(pointer))};
  AddOnce(directories, JoinPath(metadata.location, "metadata"));
  std::multimap<std::int64_t, LaterMetadata, std::greater<>> candidates;
  for (const std::string& directory : directories) {
    for (const Entry& entry : resolver.Resolve(directory).and_then(&Address::List).value_or({})) {
      if (const std::int64_t version = MetadataVersionOf(entry.name).value_or(-1); version > *own)
        candidates.insert({version, {JoinPath(directory, entry.name), entry.modified}});
    }
  }
  for (auto& [version, candidate] : candidates | std::views::take(kMostRead)) {
    const Result<IcebergMetadata> later = LoadIcebergMetadata(resolver, candidate.location);
    if (!later || later->uuid != metadata.uuid || later->earlier.empty()) continue;
    // A log keeps only its last entries, so one that starts after the pointer may have held it.
    const auto at = std::ranges::find(later->earlier, BaseName(pointer), BaseName);
    if (at == later->earlier.end() && MetadataVersionOf(BaseName(later->earlier[0])) <= own) continue;
    candidate.commits_between = static_cast<std::size_t>(version - *own - 1);
    return std::move(candidate);
  }
  return std::nullopt;
}

}  // namespace hivemend
