#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "catalog/metastore_source.h"
#include "net/pool.h"

namespace hivemend {

namespace idl {
class MetastoreClient;
}

/// Connections to a metastore's Thrift servers, made as the site's configuration says. Safe to share between threads.
class ThriftSession {
 public:
  /// A metastore serves every query of the cluster, so it gets fewer requests at once than a store does.
  static constexpr int kMaxConnections = 4;

  static Result<std::unique_ptr<ThriftSession>> Create(const MetastoreSource& source, const Access& access);
  ThriftSession(const ThriftSession&) = delete;
  ThriftSession& operator=(const ThriftSession&) = delete;
  ~ThriftSession();

  /// Makes a call, again and at the next server if the connection fails, so it must be safe to repeat. Fails as
  /// kUnsupported if the server lacks it, kInvalid if it refuses, and kUnreadable if none answers.
  Status Call(const std::function<void(idl::MetastoreClient&)>& call);
  /// Makes a call that is not safe to repeat, at the server that last answered. After kUnreadable it may have been
  /// carried out, or may yet be.
  Status CallOnce(const std::function<void(idl::MetastoreClient&)>& call);

 private:
  struct Connection;
  struct Dialect {
    bool framed = false;
    bool compact = false;
    bool tls = false;
    bool names_user = true;
    std::string ca_file;
    std::string principal;                 ///< Empty without Kerberos.
    std::optional<std::string> http_path;  ///< Nothing for a plain socket.
    Strings http_headers;
  };

  ThriftSession(Endpoints servers, Dialect dialect, const RequestPolicy& policy);

  void OpenSocket(std::size_t server, Connection& connection) const;
  std::unique_ptr<Connection> Connect(std::size_t server) const;
  TryOutcome TryServer(std::size_t server, const std::function<void(idl::MetastoreClient&)>& call, Status& outcome);
  std::string Advice() const;

  Endpoints servers_;
  Dialect dialect_;
  RequestPolicy policy_;
  RequestGate gate_;
  std::vector<Pool<Connection>> pools_;  ///< One for each server.
  std::atomic<std::size_t> current_ = 0;
  std::atomic<bool> ever_answered_ = false;
};

}  // namespace hivemend
