#include "repair/run/merge_sources.h"

namespace hivemend {

SourceFiles::SourceFiles(const CopyJob& job, const Address& home) : job_(job), directory_(home) {
  directory_.path = ParentPath(home.path);
  const auto add = [&](std::string_view name, std::string_view mark) {
    files_.push_back({std::string(name), static_cast<std::uint64_t>(ParseInteger(Split(mark, '/')[0]).value_or(0))});
  };
  add(BaseName(job.location), job.mark);
  for (const auto& [name, mark] : job.merged) add(name, mark);
}

Result<std::unique_ptr<InputFile>> SourceFiles::Open(std::size_t index) {
  constexpr int kFetchedTogether = 16;
  if (const std::scoped_lock lock(mutex_); fetched_.contains(index)) return std::move(fetched_.extract(index).mapped());
  const int threads = directory_.store->IsRemote() ? kFetchedTogether : 1;
  std::vector<std::unique_ptr<InputFile>> next(std::min<std::size_t>(threads, files_.size() - index));
  HM_TRY(FileAccess::ForEachOn(threads, next.size(), [&](std::size_t i) -> Status {
    const InventoryItem& file = files_[index + i];
    const Address address = directory_.Child(file.suffix);
    HM_TRY(address.CheckClosed({{.size = file.size}}));
    HM_ASSIGN(next[i], FetchFile(address, file.size));
    return {};
  }));
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 1; i < next.size(); ++i) fetched_[index + i] = std::move(next[i]);
  return std::move(next[0]);
}

Status SourceFiles::CheckUnchanged() const {
  if (job_.merged.empty()) return {};
  HM_ASSIGN(const Inventory now, directory_.TakeInventory());
  Parameters left = job_.merged;
  for (const InventoryItem& file : now) {
    const auto found = left.find(std::string_view(file.suffix).substr(file.suffix.empty() ? 0 : 1));
    if (found != left.end() && found->second == SourceMark(file)) left.erase(found);
  }
  return left.empty()
             ? Status()
             : Invalid("{} changed while it was merged; the same command merges it again", left.begin()->first);
}

}  // namespace hivemend
