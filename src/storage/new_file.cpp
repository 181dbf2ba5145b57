#include "storage/new_file.h"

#include "base/hash.h"

namespace hivemend {
namespace {

/// Small enough to stay in the processor's cache between reading, hashing and writing.
constexpr std::size_t kHashedAtOnce = std::size_t{256} << 10;
constexpr std::size_t kFetchedAtOnce = std::size_t{8} << 20;

Result<std::uint64_t> PassRange(const InputFile& file, std::uint64_t offset, std::uint64_t size, NewFile* output) {
  if (offset > file.Size() || size > file.Size() - offset) return Invalid("it points past its own end");
  thread_local std::string buffer;
  // A remote file, whose shortest read is long, is worth far longer ones.
  const std::size_t at_once = file.CheapRead() > InputFile::kLocalPage ? kFetchedAtOnce : kHashedAtOnce;
  if (buffer.size() < at_once) buffer.resize(at_once);
  std::uint64_t hash = size;
  for (std::uint64_t done = 0; done < size;) {
    const std::string_view read(buffer.data(), std::min<std::uint64_t>(at_once, size - done));
    HM_TRY(file.ReadInto(offset + done, read.size(), buffer.data()));
    for (std::size_t at = 0; at < read.size(); at += kHashedAtOnce) hash = Hash(read.substr(at, kHashedAtOnce), hash);
    if (output != nullptr) HM_TRY(output->Append(read));
    done += read.size();
  }
  return hash;
}

}  // namespace

Result<std::unique_ptr<InputFile>> NewFile::Fetch(const InputFile& remote) {
  HM_ASSIGN(Spool spool, Spool::Temporary());
  auto copy = std::make_unique<NewFile>(std::move(spool));
  HM_TRY(CopyRange(remote, 0, remote.Size(), *copy));
  return copy;
}

Status NewFile::ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const {
  return spool_.ReadInto(offset, size, buffer);
}

Status NewFile::Append(std::string_view bytes) { return spool_.Append(bytes); }

Status NewFile::Finish() { return finish_ ? finish_(*this) : Status(); }

Result<std::uint64_t> HashOfRange(const InputFile& file, std::uint64_t offset, std::uint64_t size) {
  return PassRange(file, offset, size, nullptr);
}

Result<std::uint64_t> CopyRange(const InputFile& file, std::uint64_t offset, std::uint64_t size, NewFile& output) {
  return PassRange(file, offset, size, &output);
}

}  // namespace hivemend
