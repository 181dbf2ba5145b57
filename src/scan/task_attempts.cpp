#include "scan/task_attempts.h"

#include <algorithm>
#include <map>

#include "model/location.h"

namespace hivemend {
namespace {

/// The path with the attempt's number left out; empty if it is not named for a task.
std::string TaskOf(std::string_view path) {
  constexpr std::size_t kTaskDigits = 6;
  const std::string_view name = BaseName(path);
  const std::size_t task = name.starts_with("attempt_") ? name.rfind('_') - kTaskDigits : 0;
  const std::size_t attempt = task + kTaskDigits + 1;
  if (task > name.size() || attempt >= name.size() || !AllDigits(name.substr(task, kTaskDigits)) ||
      name[attempt - 1] != '_' || !IsDigit(name[attempt]))
    return "";
  const std::size_t end = std::min(name.find_first_not_of("0123456789", attempt), name.size());
  return fmt::format("{}{}", path.substr(0, path.size() - name.size() + attempt), name.substr(end));
}

/// Equal ends of files of one size are as good as equal files: a footer holds the statistics of all rows.
Result<std::string> EndsOf(const Address& directory, const ListedFile& listed) {
  const std::uint64_t size = std::min<std::uint64_t>(listed.size, 32 << 10);
  HM_ASSIGN(const std::unique_ptr<InputFile> file, directory.Child(listed.path).OpenListed(listed.size));
  HM_ASSIGN(const std::string head, file->Read(0, size));
  return file->Read(listed.size - size, size).transform([&](const std::string& tail) { return head + tail; });
}

}  // namespace

Strings FindRepeatedOutputs(const Address& directory, const std::vector<ListedFile>& files) {
  // Nearly every directory has only first attempts.
  const auto is_retry = [](const ListedFile& file) { return !file.path.ends_with("_0") && !TaskOf(file.path).empty(); };
  if (std::ranges::none_of(files, is_retry)) return {};
  std::map<std::pair<std::uint64_t, std::string>, const ListedFile*> firsts;
  Strings repeated;
  for (const ListedFile& file : files) {
    std::string task = file.size > 0 ? TaskOf(file.path) : "";
    if (task.empty()) continue;
    const auto [first, is_new] = firsts.try_emplace({file.size, std::move(task)}, &file);
    if (is_new) continue;
    // A file that cannot be read is reported when it is described.
    const std::string ends = EndsOf(directory, file).value_or("");
    if (!ends.empty() && ends == EndsOf(directory, *first->second).value_or("")) repeated.push_back(file.path);
  }
  return repeated;
}

}  // namespace hivemend
