#include "storage/hdfs/hdfs_sites.h"

#include <algorithm>

#include "model/location.h"

namespace hivemend {
namespace {

constexpr int kRpcPort = 8020;

Strings ListIn(const Settings& site, const std::string& key) {
  const std::string text = site.Value({key});
  Strings items;
  for (const std::string_view item : Split(text, ',')) {
    if (!Trim(item).empty()) items.emplace_back(Trim(item));
  }
  return items;
}

std::string FileSystemAt(std::string_view scheme, std::string_view authority) {
  return Location::Parse(fmt::format("{}://{}", scheme, authority)).FileSystem();
}

/// `suffix` is what the NameNode's keys end in, such as ".nameservice1.nn1".
Status AddNameNode(const Settings& site, const std::string& suffix, const std::optional<Setting>& rpc, HdfsSite& hdfs) {
  const std::string key = hdfs.tls ? "dfs.namenode.https-address" : "dfs.namenode.http-address";
  std::optional<Setting> http = site.Find({key + suffix});
  if (!http && suffix.empty()) http = site.Find({hdfs.tls ? "dfs.https.address" : "dfs.http.address"});
  std::string host;
  if (rpc) {
    const Result<Endpoint> address = Endpoint::Parse(rpc->value, kRpcPort);
    if (!address) return Within(rpc->Origin(), address.error());
    host = address->host;
    hdfs.aliases.push_back(FileSystemAt("hdfs", rpc->value));
  }
  const auto [port, port_before_3] = hdfs.tls ? std::pair(9871, 50470) : std::pair(9870, 50070);
  if (http) {
    Result<Endpoint> server = Endpoint::Parse(http->value, port);
    if (!server) return Within(http->Origin(), server.error());
    if (server->host == "0.0.0.0" && rpc) server->host = host;
    hdfs.servers.push_back(*server);
    hdfs.origin = (suffix.empty() ? http->key : key + ".*") + " in " + http->source;
  } else if (rpc) {
    hdfs.servers.append_range(Endpoints{{host, port}, {host, port_before_3}});
    hdfs.origin = fmt::format("the host of {}, as {} is not set", rpc->Origin(), key + suffix);
  }
  return {};
}

}  // namespace

Result<std::vector<HdfsSite>> ConfiguredHdfsSites(const Settings& site) {
  const bool tls = Upper(site.Value({"dfs.http.policy"})) == "HTTPS_ONLY";
  std::vector<HdfsSite> sites;
  for (const std::string& nameservice : ListIn(site, "dfs.nameservices")) {
    HdfsSite hdfs{.name = FileSystemAt("hdfs", nameservice), .tls = tls};
    Strings nodes = ListIn(site, "dfs.ha.namenodes." + nameservice);
    if (nodes.empty()) nodes.emplace_back();
    for (const std::string& node : nodes) {
      const std::string suffix = "." + nameservice + (node.empty() ? "" : "." + node);
      HM_TRY(AddNameNode(site, suffix, site.Find({"dfs.namenode.rpc-address" + suffix}), hdfs));
    }
    if (!hdfs.servers.empty()) sites.push_back(std::move(hdfs));
  }
  std::optional<Setting> default_fs = site.Find({"fs.defaultFS", "fs.default.name"});
  const Location root = Location::Parse(default_fs.value_or(Setting()).value);
  const bool is_nameservice = std::ranges::any_of(ListIn(site, "dfs.nameservices"), [&](const std::string& name) {
    return EqualsIgnoringCase(name, root.authority);
  });
  const bool is_name_node =
      std::ranges::any_of(sites, [&](const HdfsSite& each) { return Contains(each.aliases, root.FileSystem()); });
  if (default_fs && root.scheme == "hdfs" && !root.authority.empty() && !is_nameservice && !is_name_node) {
    default_fs->value = root.authority;
    sites.push_back({.name = root.FileSystem(), .tls = tls});
    HM_TRY(AddNameNode(site, "", default_fs, sites.back()));
  }
  for (HdfsSite& hdfs : sites) {
    const std::string_view scheme = tls ? "swebhdfs" : "webhdfs";
    hdfs.aliases.push_back(FileSystemAt(scheme, Location::Parse(hdfs.name).authority));
    for (const Endpoint& server : hdfs.servers) hdfs.aliases.push_back(FileSystemAt(scheme, server.ToString()));
  }
  return sites;
}

}  // namespace hivemend
