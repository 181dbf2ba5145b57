#include "scan/full_read.h"

#include <deque>

#include "base/wording.h"
#include "formats/data_file.h"
#include "storage/new_file.h"

namespace hivemend {

void ForEachFileReadWhole(const ScanContext& context, std::size_t files, const std::function<void(std::size_t)>& read) {
  if (context.options.trial_partitions) return;
  context.progress.files_to_read_whole += files;
  context.workers.ForEach(files, [&](std::size_t i) {
    read(i);
    ++context.progress.files_read_whole;
  });
}

Status ReadEveryRow(const Resolver& resolver, const std::string& location, const FileFormat& format,
                    const FileTraits& traits, const std::function<Status(const Values&)>& visit) {
  const auto read = [&] -> Status {
    HM_ASSIGN(const Address address, resolver.Resolve(location));
    HM_ASSIGN(std::unique_ptr<InputFile> file, address.Open());
    // The libraries read in small pieces.
    if (address.store->IsRemote() && format.HasSchema()) {
      HM_ASSIGN(file, NewFile::Fetch(*file));
    }
    const std::int64_t header = std::max<std::int64_t>(format.text.header_lines, traits.has_header ? 1 : 0);
    std::deque<Values> held_back;  // Lines that may turn out to be the footer.
    std::int64_t number = 0;
    Status visited;
    HM_TRY(ReadRows(*file, format, traits, [&](Values row) {
      if (++number <= header) return true;
      held_back.push_back(std::move(row));
      if (std::ssize(held_back) <= format.text.footer_lines) return true;
      visited = visit(held_back.front());
      held_back.pop_front();
      return visited.has_value();
    }));
    const auto row = static_cast<std::uint64_t>(number - std::ssize(held_back));
    return visited ? visited : Within("row " + Grouped(row), visited.error());
  };
  const Status status = read();
  return status ? status : Within(location, status.error());
}

}  // namespace hivemend
