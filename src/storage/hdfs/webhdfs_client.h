#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "base/json.h"
#include "net/http.h"
#include "storage/hdfs/hdfs_sites.h"

namespace hivemend {

/// Speaks WebHDFS to a name space: finds the active NameNode, authenticates, and follows reads to DataNodes.
class WebHdfsClient {
 public:
  WebHdfsClient(HdfsSite site, const RequestPolicy& policy, std::string ca_file);
  WebHdfsClient(const WebHdfsClient&) = delete;
  WebHdfsClient& operator=(const WebHdfsClient&) = delete;
  ~WebHdfsClient();

  /// `query` is as "op=LISTSTATUS". Fails as kAbsent for FileNotFoundException, and kUnsupported for an unknown op.
  Result<Json> Ask(const std::string& path, const std::string& query);
  /// Null for an answer with no body. It is never sent again once a server may have it: see StoreWriter.
  Result<Json> Change(const char* method, const std::string& path, const std::string& query);

  /// Creates a file. It is sent again after a failure, so `query` must allow overwriting.
  Status Upload(const std::string& path, const std::string& query, const Spool& content);

  Result<std::string> Read(const std::string& path, std::uint64_t offset, std::size_t size);

 private:
  /// One try at each NameNode in turn, until one that is active answers.
  TryOutcome TryNameNodes(const std::string& path, const std::string& query, HttpRequest request,
                          HttpResponse& response);
  TryOutcome TryDataNode(const std::string& url, std::size_t size, HttpResponse& response);
  std::string UrlOf(const Endpoint& server, const std::string& path, const std::string& query) const;
  /// Empty on a cluster without Kerberos, or one that gives none.
  std::string DelegationToken();
  void ForgetToken(const std::string& token);

  HdfsSite site_;
  std::string user_;
  std::unique_ptr<HttpClient> http_;
  RequestGate name_gate_;
  RequestGate read_gate_;  ///< Apart, so that DataNodes behind a firewall do not stop the listings.
  std::atomic<std::size_t> active_ = 0;
  std::atomic<bool> kerberized_ = false;
  std::atomic<bool> data_nodes_decode_twice_ = false;
  std::mutex token_mutex_;
  std::optional<std::string> token_;
};

}  // namespace hivemend
