#include "catalog/thrift/thrift_session.h"

#include <Metastore.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TSSLSocket.h>

#include "base/unicode.h"
#include "catalog/thrift/http_transport.h"
#include "catalog/thrift/sasl_transport.h"
#include "host/environment.h"
#include "model/location.h"
#include "net/kerberos.h"
#include "net/module.h"
#include "site/trust_store.h"

namespace hivemend {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TTransportException;

constexpr int kMaxMessage = 1 << 30;

std::unexpected<Error> Refused(std::string_view message) {
  return Invalid("the metastore refused: {}", FirstCharacters(message.substr(0, message.find('\n')), 300));
}

std::string Describe(const TTransportException& error, int timeout) {
  const std::string_view what = error.what();
  if (error.getType() == TTransportException::TIMED_OUT || what.contains("timed out")) {
    return NoAnswerFor(timeout);
  }
  if (error.getType() == TTransportException::END_OF_FILE) return "it closed the connection";
  if (what.contains("certificate") || what.contains("authorize")) {
    return kUntrustedCertificate;
  }
  return std::string(what);
}

}  // namespace

struct ThriftSession::Connection {
  std::unique_ptr<thrift::transport::TSSLSocketFactory> tls;
  std::shared_ptr<thrift::transport::TTransport> transport;
  std::unique_ptr<idl::MetastoreClient> client;
};

ThriftSession::ThriftSession(Endpoints servers, Dialect dialect, const RequestPolicy& policy)
    : servers_(std::move(servers)),
      dialect_(std::move(dialect)),
      policy_(policy),
      gate_(policy),
      pools_(servers_.size()) {}

ThriftSession::~ThriftSession() = default;

Result<std::unique_ptr<ThriftSession>> ThriftSession::Create(const MetastoreSource& source, const Access& access) {
  thrift::GlobalOutput.setOutputFunction([](const char*) {});
  thrift::transport::TSSLSocketFactory::setManualOpenSSLInitialization(true);
  const Settings& site = access.site;
  Dialect dialect{.framed = site.IsTrue(BothNames("thrift.framed.transport.enabled")),
                  .compact = site.IsTrue(BothNames("thrift.compact.protocol.enabled")),
                  .tls = site.IsTrue(BothNames("use.SSL")),
                  .names_user = Lower(site.Value(BothNames("execute.setugi"))) != "false"};
  if (Lower(site.Value({"metastore.client.thrift.transport.mode", "hive.metastore.client.thrift.transport.mode",
                        "metastore.client.transport.mode"})) == "http") {
    const std::string path = site.Value(BothNames("client.thrift.http.path"));
    dialect.http_path = Location::Parse("/" + (path.empty() ? "metastore" : path)).path;
    HM_ASSIGN(dialect.http_headers, HttpTransport::HeadersFor(site));
  } else if (site.IsTrue(BothNames("sasl.enabled"))) {
    dialect.principal = site.Value(BothNames("kerberos.principal"));
    if (!dialect.principal.contains('/')) {
      return Invalid("with SASL on, hive.metastore.kerberos.principal must name the server, as in hive/_HOST@REALM");
    }
    HM_TRY(RefreshKerberosLogin());
  }
  if (dialect.tls) {
    HM_ASSIGN(dialect.ca_file,
              TrustedAuthorities(access, BothNames("truststore.path"), BothNames("truststore.password")));
  }
  return std::unique_ptr<ThriftSession>(new ThriftSession(source.servers, std::move(dialect), access.policy));
}

void ThriftSession::OpenSocket(std::size_t server, Connection& connection) const {
  const auto& [host, port] = servers_[server];
  const auto limits = std::make_shared<thrift::TConfiguration>(kMaxMessage, kMaxMessage);

  std::shared_ptr<thrift::transport::TSocket> socket;
  if (dialect_.tls) {
    connection.tls = std::make_unique<thrift::transport::TSSLSocketFactory>();
    connection.tls->authenticate(true);
    if (!dialect_.ca_file.empty()) connection.tls->loadTrustedCertificates(dialect_.ca_file.c_str());
    socket = connection.tls->createSocket(host, port);
    socket->getConfiguration()->setMaxMessageSize(kMaxMessage);
    socket->getConfiguration()->setMaxFrameSize(kMaxMessage);
    socket->updateKnownMessageSize(0);
  } else {
    socket = std::make_shared<thrift::transport::TSocket>(host, port, limits);
  }
  socket->setConnTimeout(policy_.ConnectSeconds() * 1000);
  socket->setRecvTimeout(policy_.timeout_seconds * 1000);
  socket->setSendTimeout(policy_.timeout_seconds * 1000);

  auto& transport = connection.transport;
  if (!dialect_.principal.empty()) {
    if (const Status login = RefreshKerberosLogin(); !login) throw TTransportException(login.error().message);
    const std::string name = ReplaceAll(dialect_.principal.substr(0, dialect_.principal.find('@')), "_HOST", host);
    transport =
        std::make_shared<SaslTransport>(socket, name.substr(0, name.find('/')), name.substr(name.find('/') + 1));
  } else if (dialect_.framed) {
    transport = std::make_shared<thrift::transport::TFramedTransport>(socket, limits);
  } else {
    transport = std::make_shared<thrift::transport::TBufferedTransport>(socket, 1 << 16, limits);
  }
  transport->open();
}

std::unique_ptr<ThriftSession::Connection> ThriftSession::Connect(std::size_t server) const {
  auto connection = std::make_unique<Connection>();
  auto& transport = connection->transport;
  if (dialect_.http_path) {
    transport = std::make_shared<HttpTransport>(
        Module<NetModule>().http_client(policy_, dialect_.ca_file),
        fmt::format("{}://{}{}", dialect_.tls ? "https" : "http", servers_[server].ToString(), *dialect_.http_path),
        dialect_.http_headers, std::make_shared<thrift::TConfiguration>(kMaxMessage, kMaxMessage));
  } else {
    OpenSocket(server, *connection);
  }
  std::shared_ptr<thrift::protocol::TProtocol> protocol;
  if (dialect_.compact) {
    protocol = std::make_shared<thrift::protocol::TCompactProtocol>(transport);
  } else {
    protocol = std::make_shared<thrift::protocol::TBinaryProtocol>(transport, 0, 0, true, true);
  }
  connection->client = std::make_unique<idl::MetastoreClient>(protocol);
  if (Strings groups; dialect_.principal.empty() && dialect_.names_user && !dialect_.http_path) {
    connection->client->set_ugi(groups, HadoopUserName(), {});
  }
  return connection;
}

TryOutcome ThriftSession::TryServer(std::size_t server, const std::function<void(idl::MetastoreClient&)>& call,
                                    Status& outcome) {
  std::unique_ptr<Connection> connection = pools_[server].Take();
  outcome = {};
  try {
    if (!connection) connection = Connect(server);
    call(*connection->client);
  } catch (const idl::FirstRefusal& refusal) {
    outcome = Refused(refusal.message);
  } catch (const idl::SecondRefusal& refusal) {
    outcome = Refused(refusal.message);
  } catch (const idl::ThirdRefusal& refusal) {
    outcome = Refused(refusal.message);
  } catch (const idl::FourthRefusal& refusal) {
    outcome = Refused(refusal.message);
  } catch (const thrift::TApplicationException& error) {
    const bool unknown = error.getType() == thrift::TApplicationException::UNKNOWN_METHOD;
    outcome = unknown ? Unsupported("{}", error.what()) : Refused(error.what());
    if (!unknown) connection.reset();  // The server may have hung up after it.
  } catch (const TTransportException& error) {
    pools_[server].Clear();
    return TransientFailure{Describe(error, policy_.timeout_seconds)};
  } catch (const thrift::TException& error) {
    return TransientFailure{fmt::format("its answer is not the metastore's protocol ({})", error.what())};
  }
  if (connection) pools_[server].Return(std::move(connection));
  return std::nullopt;
}

// A server that speaks another dialect only hangs up or falls silent.
std::string ThriftSession::Advice() const {
  return fmt::format(
      "; tried {} and {}, {}{} protocol. The server's hive.metastore.sasl.enabled, use.SSL, "
      "client.thrift.transport.mode, thrift.framed.transport.enabled and thrift.compact.protocol.enabled must be in a "
      "--conf-dir or --conf",
      dialect_.principal.empty() ? "without Kerberos" : "with Kerberos for " + dialect_.principal,
      dialect_.tls ? "with TLS" : "without TLS",
      dialect_.http_path ? "over HTTP, "
      : dialect_.framed  ? "framed "
                         : "",
      dialect_.compact ? "compact" : "binary");
}

Status ThriftSession::Call(const std::function<void(idl::MetastoreClient&)>& call) {
  Status outcome;
  HM_TRY(gate_.Run([&] -> TryOutcome {
    Strings reasons(servers_.size());
    bool reached = false;
    for (std::size_t step = 0, first = current_; step < servers_.size(); ++step) {
      const std::size_t server = (first + step) % servers_.size();
      const TryOutcome failure = TryServer(server, call, outcome);
      if (!failure) {
        current_ = server;
        ever_answered_ = true;
        return std::nullopt;
      }
      reached = reached || (!failure->why.contains("Connection refused") && !failure->why.contains("resolve host") &&
                            failure->why != "cannot connect");
      reasons[server] = fmt::format("{}: {}", servers_[server].ToString(), failure->why);
    }
    return TransientFailure{Join(reasons, "; ") + (ever_answered_ ? ""
                                                   : reached      ? Advice()
                                                                  : "; is the metastore running there?")};
  }));
  return outcome;
}

Status ThriftSession::CallOnce(const std::function<void(idl::MetastoreClient&)>& call) {
  Status outcome;
  HM_TRY(gate_.Run([&] -> TryOutcome {
    if (const TryOutcome failure = TryServer(current_, call, outcome))
      outcome = Fail(ErrorKind::kUnreadable, "{}: {}", servers_[current_].ToString(), failure->why);
    return std::nullopt;
  }));
  return outcome;
}

}  // namespace hivemend
