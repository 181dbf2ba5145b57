#include "storage/hdfs/webhdfs_store.h"

#include <algorithm>

#include "model/location.h"
#include "site/trust_store.h"
#include "storage/hdfs/hdfs_limits.h"
#include "storage/hdfs/webhdfs_client.h"
#include "storage/hdfs/webhdfs_writer.h"

namespace hivemend {
namespace {

using Entries = std::vector<Entry>;

std::unexpected<Error> NotWebHdfs() { return Fail(ErrorKind::kUnreadable, "the server's answer is not WebHDFS's"); }

Result<Entry> EntryFrom(const Json& status) {
  if (!status["type"].IsString() || !status["length"].IsInteger()) return NotWebHdfs();
  const std::int64_t milliseconds = status["modificationTime"].AsInteger();
  return Entry{status["pathSuffix"].AsString(),
               status["type"].AsString() == "DIRECTORY",
               false,
               static_cast<std::uint64_t>(status["length"].AsInteger()),
               milliseconds / 1000,
               {static_cast<std::int32_t>(milliseconds % 1000 * 1'000'000),
                static_cast<std::uint64_t>(status["fileId"].AsInteger())}};
}

Status AppendEntries(const Json& listing, Entries& entries) {
  const Json& statuses = listing["FileStatuses"]["FileStatus"];
  if (!statuses.IsArray()) return NotWebHdfs();
  for (const Json& status : statuses.Items()) {
    HM_ASSIGN(entries.emplace_back(), EntryFrom(status));
  }
  return {};
}

class WebHdfsFile : public InputFile {
 public:
  WebHdfsFile(WebHdfsClient& client, std::string path, std::uint64_t size)
      : client_(client), path_(std::move(path)), size_(size) {}

  std::uint64_t Size() const override { return size_; }

  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    if (size == 0) return {};
    const Result<std::string> bytes = client_.Read(path_, offset, size);
    if (!bytes) return Fail(ErrorKind::kUnreadable, "{}", bytes.error().message);
    bytes->copy(buffer, size);
    return {};
  }

 private:
  WebHdfsClient& client_;
  std::string path_;
  std::uint64_t size_;
};

class WebHdfsStore : public StoreReader {
 public:
  WebHdfsStore(const HdfsSite& site, const RequestPolicy& policy, std::string ca_file)
      : name_(site.name), client_(site, policy, std::move(ca_file)) {}

  Result<Entries> List(const std::string& path) const override {
    Result<Entries> entries = pages_ ? ListByPages(path) : Unsupported("");
    if (!entries && entries.error().kind == ErrorKind::kUnsupported) {
      pages_ = false;
      entries = ListAtOnce(path);
    }
    if (!entries) return Confirmed(path, entries.error());
    // Older HttpFS lists a file under its own name, as if it were a directory that holds it.
    if (entries->size() == 1 && entries->front().name == BaseName(path)) {
      HM_ASSIGN(const Entry itself, Stat(path));
      if (!itself.is_directory) entries->front().name.clear();
    }
    std::ranges::sort(*entries, {}, &Entry::name);
    return entries;
  }

  Status Probe(const std::string& path) const override {
    HM_TRY(Stat(path));
    return {};
  }

  Result<std::unique_ptr<InputFile>> Open(const std::string& path,
                                          std::optional<std::uint64_t> listed_size) const override {
    if (listed_size) return std::make_unique<WebHdfsFile>(client_, path, *listed_size);
    HM_ASSIGN(const Entry entry, Stat(path));
    if (entry.is_directory) return Fail(ErrorKind::kUnreadable, "it is a directory");
    return std::make_unique<WebHdfsFile>(client_, path, entry.size);
  }

  std::string Identity(const std::string& path) const override { return name_ + Location::Parse(path).path; }

  // A listing shows such a file with the length and time of some earlier moment.
  Result<bool> IsBeingWritten(const std::string& path, std::uint64_t listed_size) const override {
    const Result<Json> blocks = tells_blocks_ ? client_.Ask(path, "op=GET_BLOCK_LOCATIONS") : Unsupported("");
    if (blocks && (*blocks)["LocatedBlocks"].IsObject())
      return (*blocks)["LocatedBlocks"]["isUnderConstruction"].AsBool();
    if (!blocks && blocks.error().kind != ErrorKind::kUnsupported) return std::unexpected(blocks.error());
    // HttpFS does not say, but hands out what was flushed past the listed end.
    tells_blocks_ = false;
    return client_.Read(path, listed_size, 1).has_value();
  }

  Status CheckMoves(std::span<const PathMove> moves) const override { return CheckHdfsMoves(client_, moves); }
  Status CheckRoom(const std::string& path, const Tally& tally, const std::string& like) const override {
    return CheckHdfsRoom(client_, path, tally, like);
  }
  std::unique_ptr<StoreWriter> OpenWriter() const override { return MakeWebHdfsWriter(client_); }

 protected:
  Result<Entry> Stat(const std::string& path) const override {
    const Result<Json> answer = client_.Ask(path, "op=GETFILESTATUS");
    if (!answer) return Confirmed(path, answer.error());
    return EntryFrom((*answer)["FileStatus"]);
  }

 private:
  Result<Entries> ListAtOnce(const std::string& path) const {
    HM_ASSIGN(const Json answer, client_.Ask(path, "op=LISTSTATUS"));
    Entries entries;
    HM_TRY(AppendEntries(answer, entries));
    return entries;
  }

  Result<Entries> ListByPages(const std::string& path) const {
    Entries entries;
    for (std::string after;; after = entries.back().name) {
      const std::string from = after.empty() ? "" : "&startAfter=" + PercentEncoded(after);
      HM_ASSIGN(const Json answer, client_.Ask(path, "op=LISTSTATUS_BATCH" + from));
      const Json& page = answer["DirectoryListing"];
      HM_TRY(AppendEntries(page["partialListing"], entries));
      if (!page["remainingEntries"].IsInteger()) return NotWebHdfs();
      if (page["remainingEntries"].AsInteger() == 0) return entries;
      if (entries.empty() || entries.back().name == after)
        return Fail(ErrorKind::kUnreadable, "its listing does not end");
    }
  }

  /// Some Hadoop versions misread these characters in a URL, and then say "not found" of another path. So such a path
  /// is absent only if its parent's listing agrees.
  std::unexpected<Error> Confirmed(const std::string& path, const Error& error) const {
    if (error.kind != ErrorKind::kAbsent || path.find_first_of("%+;") == std::string::npos)
      return std::unexpected(error);
    const std::string parent = path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
    std::unique_lock lock(mutex_);
    const auto is_listed = [&] { return std::ranges::binary_search(last_siblings_, BaseName(path), {}, &Entry::name); };
    if (parent != last_parent_ || is_listed()) {  // It may have moved since.
      lock.unlock();
      Result<Entries> siblings = List(parent);
      if (!siblings) return std::unexpected(siblings.error());
      lock.lock();
      last_parent_ = parent;
      last_siblings_ = *std::move(siblings);
    }
    if (!is_listed()) return std::unexpected(error);
    return Fail(ErrorKind::kUnreadable, "its parent lists it, but this server cannot address a name with %, + or ;");
  }

  std::string name_;
  mutable WebHdfsClient client_;
  mutable std::atomic<bool> pages_ = true;
  mutable std::atomic<bool> tells_blocks_ = true;
  mutable std::mutex mutex_;
  mutable std::string last_parent_;
  mutable Entries last_siblings_;
};

}  // namespace

Result<std::unique_ptr<StoreReader>> MakeWebHdfsStore(const HdfsSite& site, const Access& access) {
  std::string ca_file;
  if (site.tls) {
    HM_ASSIGN(ca_file,
              TrustedAuthorities(access, {"ssl.client.truststore.location"}, {"ssl.client.truststore.password"}));
  }
  return std::make_unique<WebHdfsStore>(site, access.policy, std::move(ca_file));
}

}  // namespace hivemend
