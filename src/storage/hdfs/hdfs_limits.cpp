#include "storage/hdfs/hdfs_limits.h"

#include <map>

#include "base/wording.h"
#include "model/location.h"

namespace hivemend {
namespace {

class HdfsLimits {
 public:
  explicit HdfsLimits(WebHdfsClient& client) : client_(client) {}

  Status Check(std::span<const PathMove> moves) {
    std::map<std::string, Strings> arrivals;  // A quota counts only what comes from outside its directory.
    for (const auto& [from, to] : moves) {
      if (from.starts_with("/.reserved/") || from.contains("/.snapshot/") || to.starts_with("/.reserved/"))
        return Invalid("{} is an alias of another path, or is inside an HDFS snapshot", from);
      HM_ASSIGN(const std::string old_zone, ZoneOf(std::string(ParentPath(from))));
      HM_ASSIGN(const std::string new_zone, ZoneOf(std::string(ParentPath(to))));
      if (old_zone != new_zone)
        return Invalid("HDFS cannot move files into or out of an encryption zone, and {} is in {}, and {} in {}", from,
                       old_zone.empty() ? "none" : old_zone, to, new_zone.empty() ? "none" : new_zone);
      for (std::string_view above = ParentPath(to); !IsWithin(from, above); above = ParentPath(above))
        arrivals[std::string(above)].push_back(from);
    }
    for (const auto& [directory, sources] : arrivals) HM_TRY(CheckQuota(directory, sources, {}));
    return {};
  }

  Status CheckRoom(const std::string& path, Tally tally, const std::string& like) {
    HM_ASSIGN(const Json status, AskIfThere(like, "op=GETFILESTATUS"));
    tally.bytes *=
        static_cast<std::uint64_t>(std::max<std::int64_t>(status["FileStatus"]["replication"].AsInteger(), 1));
    for (std::string_view above = ParentPath(path); !above.empty(); above = ParentPath(above)) {
      // A quota that this account may not see cannot be known.
      Status fits = CheckQuota(std::string(above), {}, tally);
      if (!fits && fits.error().kind == ErrorKind::kInvalid) return fits;
    }
    return {};
  }

 private:
  /// Null for what does not exist yet. A quarantine is closed to the account that plans, and has no limits of its own.
  Result<Json> AskIfThere(const std::string& path, const std::string& query) {
    Result<Json> answer = client_.Ask(path.empty() ? "/" : path, query);
    const bool unseen = !answer && (answer.error().kind == ErrorKind::kAbsent || IsInQuarantine(path + "/"));
    return unseen ? Json() : answer;
  }

  /// The root of the zone that a directory's entries are in; empty for none.
  Result<std::string> ZoneOf(const std::string& directory) {
    if (const auto known = zones_.find(directory); known != zones_.end()) return known->second;
    HM_ASSIGN(const Json answer, AskIfThere(directory, "op=GETFILESTATUS"));
    std::string zone;
    if ((answer.IsNull() || answer["FileStatus"]["encBit"].AsBool()) && !directory.empty()) {
      HM_ASSIGN(zone, ZoneOf(std::string(ParentPath(directory))));
    }
    if (answer["FileStatus"]["encBit"].AsBool()) {
      if (zone.empty()) zone = directory.empty() ? "/" : directory;
      // Zones can be nested from Hadoop 2.8, which also tells a zone's own trash.
      const std::string trash = client_.Ask(directory + "/x", "op=GETTRASHROOT").value_or(Json())["Path"].AsString();
      if (trash.starts_with(directory + "/.Trash/") && !directory.empty()) zone = directory;
    }
    return zones_[directory] = zone;
  }

  Result<Json> UsageOf(const std::string& path) {
    if (const Result<Json> cheap = client_.Ask(path, "op=GETQUOTAUSAGE")) return (*cheap)["QuotaUsage"];
    HM_ASSIGN(const Json summary, AskIfThere(path, "op=GETCONTENTSUMMARY"));
    return summary["ContentSummary"];
  }

  static std::int64_t NamesIn(const Json& usage) {
    return usage["fileAndDirectoryCount"].AsInteger() + usage["fileCount"].AsInteger() +
           usage["directoryCount"].AsInteger();
  }

  Status CheckQuota(const std::string& directory, const Strings& sources, const Tally& written) {
    HM_ASSIGN(const Json usage, UsageOf(directory));
    const std::int64_t most_names = usage["quota"].AsInteger();
    const std::int64_t most_bytes = usage["spaceQuota"].IsInteger() ? usage["spaceQuota"].AsInteger() : -1;
    if (most_names <= 0 && most_bytes < 0) return {};
    std::int64_t names = NamesIn(usage) + static_cast<std::int64_t>(written.files);
    std::int64_t bytes = usage["spaceConsumed"].AsInteger() + static_cast<std::int64_t>(written.bytes);
    for (const std::string& source : sources) {
      HM_ASSIGN(const Json arriving, UsageOf(source));
      names += NamesIn(arriving);
      bytes += arriving["spaceConsumed"].AsInteger();
    }
    if (most_names > 0 && names > most_names)
      return Invalid("{} has a quota of {} names, and would hold {}", directory, most_names, names);
    if (most_bytes >= 0 && bytes > most_bytes)
      return Invalid("{} has a space quota of {}, and would hold {} with replicas", directory,
                     ByteSize(static_cast<std::uint64_t>(most_bytes)), ByteSize(static_cast<std::uint64_t>(bytes)));
    return {};
  }

  WebHdfsClient& client_;
  std::map<std::string, std::string> zones_;
};

}  // namespace

Status CheckHdfsRoom(WebHdfsClient& client, const std::string& path, const Tally& tally, const std::string& like) {
  return HdfsLimits(client).CheckRoom(path, tally, like);
}

Status CheckHdfsMoves(WebHdfsClient& client, std::span<const PathMove> moves) {
  return HdfsLimits(client).Check(moves);
}

}  // namespace hivemend
