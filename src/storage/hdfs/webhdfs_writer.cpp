#include "storage/hdfs/webhdfs_writer.h"

#include <algorithm>

#include "model/location.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

class WebHdfsWriter : public StoreWriter {
 public:
  explicit WebHdfsWriter(WebHdfsClient& client) : client_(client) {}

  Status Move(const std::string& from, const std::string& to) override {
    HM_ASSIGN(const Json source, StatusOf(from));
    HM_ASSIGN(const Json target, StatusOf(to));
    if (source.IsNull()) return Invalid("cannot move {}: it is gone", from);
    if (!target.IsNull()) return Invalid("cannot move {}: {} exists", from, to);
    HM_TRY(CheckAddressed(from, source));
    HM_ASSIGN(const Json answer, Rename(from, to));
    if (answer.IsNull()) return {};
    // HttpFS knows only the old rename, which answers false, and takes a directory that is there for a parent.
    if (!answer["boolean"].AsBool()) return Invalid("the server answered false to the move of {} to {}", from, to);
    const std::string inside = JoinPath(to, BaseName(from));
    HM_ASSIGN(const Json stray, StatusOf(inside));
    if (stray.IsNull() || !IsSameFile(stray, source)) return {};
    HM_ASSIGN(const Json back, Rename(inside, from));
    return Invalid("{} was made just before the move, which put {} inside it; {}", to, from,
                   back.IsNull() || back["boolean"].AsBool() ? "it has been put back" : "move it back by hand");
  }

  Status MakeDirectory(const std::string& path, bool is_private) override {
    HM_ASSIGN(const Json status, StatusOf(path));
    if (!status.IsNull()) return {};
    if (is_private) HM_TRY(MakeDirectory(std::string(ParentPath(path)), false));
    HM_ASSIGN(const Json answer, client_.Change("PUT", path, is_private ? "op=MKDIRS&permission=700" : "op=MKDIRS"));
    return answer["boolean"].AsBool() ? Status() : Invalid("the server would not make {}", path);
  }

  Status MakeDirectoryLike(const std::string& path, const std::string& like) override {
    HM_TRY(MakeDirectory(path, true));
    return CopyAccess(like, path);
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) override {
    HM_ASSIGN(const Json model, StatusOf(like));
    if (model.IsNull()) return Invalid("{} is gone", like);
    std::string query = "op=CREATE&overwrite=true&permission=600";
    // A file under erasure coding has no replicas, and its directory decides how the new one is stored.
    if (!model["ecBit"].AsBool() && model["replication"].AsInteger() > 0)
      query +=
          fmt::format("&replication={}&blocksize={}", model["replication"].AsInteger(), model["blockSize"].AsInteger());
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(std::move(spool), [=, this](const NewFile& file) {
      return client_.Upload(path, query, file.spool()).and_then([&] { return CopyAccess(like, path); });
    });
  }

  Status Remove(const std::string& given) override {
    const std::string path = Location::Parse(given).path;
    HM_ASSIGN(const Json status, StatusOf(path));
    if (status.IsNull()) return {};
    if ((status["type"].AsString() == "DIRECTORY") != given.ends_with('/'))
      return Invalid("cannot remove {}: something else has taken its name", path);
    HM_TRY(CheckAddressed(path, status));
    HM_ASSIGN(const Json answer, client_.Change("DELETE", path, "op=DELETE&recursive=false"));
    return answer["boolean"].AsBool() ? Status() : Invalid("the server would not remove {}", path);
  }

 private:
  /// Older HttpFS gives no id.
  static bool IsSameFile(const Json& a, const Json& b) {
    return std::ranges::all_of(Strings{"fileId", "modificationTime", "length"},
                               [&](const std::string& key) { return a[key].AsInteger() == b[key].AsInteger(); });
  }

  Status CopyAccess(const std::string& like, const std::string& path) {
    HM_ASSIGN(const Json wanted, StatusOf(like));
    HM_ASSIGN(const Json has, StatusOf(path));
    if (wanted.IsNull() || has.IsNull()) return Invalid("{} is gone", has.IsNull() ? path : like);
    std::string owners;
    for (const char* key : {"owner", "group"}) {
      if (wanted[key].AsString() != has[key].AsString())
        owners += fmt::format("&{}={}", key, PercentEncoded(wanted[key].AsString()));
    }
    const Result<Json> given = owners.empty() ? Json() : client_.Change("PUT", path, "op=SETOWNER" + owners);
    if (!given)
      return Fail(given.error().kind,
                  "cannot give the copy of {} its owner {}:{}; run as that owner, or as a superuser: {}", like,
                  wanted["owner"].AsString(), wanted["group"].AsString(), given.error().message);
    if (wanted["aclBit"].AsBool() || has["aclBit"].AsBool()) HM_TRY(client_.Change("PUT", path, "op=REMOVEACL"));
    if (wanted["aclBit"].AsBool()) {
      HM_ASSIGN(const Json acl, client_.Ask(like, "op=GETACLSTATUS"));
      const std::string entries = Join(acl["AclStatus"]["entries"].AsStrings(), ",");
      HM_TRY(client_.Change("PUT", path, "op=MODIFYACLENTRIES&aclspec=" + PercentEncoded(entries)));
    }
    // With an ACL, this also sets its mask.
    HM_TRY(
        client_.Change("PUT", path, "op=SETPERMISSION&permission=" + PercentEncoded(wanted["permission"].AsString())));
    return {};
  }

  Result<Json> Rename(const std::string& from, const std::string& to) {
    return client_.Change("PUT", from, "op=RENAME&renameoptions=NONE&destination=" + PercentEncoded(to));
  }

  /// Null if nothing is there.
  Result<Json> StatusOf(const std::string& path) {
    const Result<Json> answer = client_.Ask(path.empty() ? "/" : path, "op=GETFILESTATUS");
    if (answer) return (*answer)["FileStatus"];
    return answer.error().kind == ErrorKind::kAbsent ? Result<Json>() : Invalid("{}: {}", path, answer.error().message);
  }

  /// Some versions misread these characters in a URL, and would then change another file.
  Status CheckAddressed(const std::string& path, const Json& status) {
    if (BaseName(path).find_first_of("%+;") == std::string_view::npos) return {};
    const Result<Json> siblings = client_.Ask(std::string(ParentPath(path)), "op=LISTSTATUS");
    if (!siblings) return Invalid("{}: {}", ParentPath(path), siblings.error().message);
    for (const Json& each : (*siblings)["FileStatuses"]["FileStatus"].Items()) {
      if (each["pathSuffix"].AsString() == BaseName(path) && IsSameFile(each, status)) return {};
    }
    return Invalid("this server cannot address {}, whose name has %, + or ;", path);
  }

  WebHdfsClient& client_;
};

}  // namespace

std::unique_ptr<StoreWriter> MakeWebHdfsWriter(WebHdfsClient& client) {
  return std::make_unique<WebHdfsWriter>(client);
}

}  // namespace hivemend
