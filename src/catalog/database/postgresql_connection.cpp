#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cerrno>

#include "catalog/database/database_connection.h"

namespace hivemend {
namespace {

constexpr int kRowsPerChunk = 1000;
constexpr Oid kByteArray = 17;

using Reply = std::unique_ptr<PGresult, void (*)(PGresult*)>;

std::string FirstLine(std::string_view message) { return std::string(message.substr(0, message.find('\n'))); }

class PostgreSqlConnection : public DatabaseConnection {
 public:
  /// Unless TLS is certain or was turned off, it fails as kUnsupported if the server asks for the password as it is.
  Status Connect(const DatabaseLogin& login, TlsMode tls) {
    const MetastoreSource& source = login.source;
    timeout_ = login.policy.timeout_seconds;
    const std::string port = std::to_string(login.server.port);
    const std::string connect_timeout = std::to_string(login.policy.ConnectSeconds());
    const char* mode =
        std::array{"disable", "prefer", "require", "verify-ca", "verify-full"}.at(std::to_underlying(tls));
    const std::array<const char*, 12> keys{"host",
                                           "port",
                                           "dbname",
                                           "user",
                                           "password",
                                           "sslmode",
                                           "sslrootcert",
                                           "connect_timeout",
                                           "client_encoding",
                                           "application_name",
                                           "require_auth"};
    const std::array<const char*, 12> values{login.server.host.c_str(),
                                             port.c_str(),
                                             source.database.c_str(),
                                             source.user.c_str(),
                                             source.password.c_str(),
                                             mode,
                                             login.ca_file.c_str(),
                                             connect_timeout.c_str(),
                                             "UTF8",
                                             "hivemend",
                                             tls == TlsMode::kPrefer ? "!password" : ""};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 0));
    if (PQstatus(connection_.get()) != CONNECTION_OK) return LoginFailure();
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
    // A policy on rows would hide tables without an error.
    if (login.writes)
      return Query("SET row_security = off; SET bytea_output = hex; SET extra_float_digits = 3", nullptr);
    return Query(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL row_security = off; "
        "SET LOCAL bytea_output = hex",
        nullptr);
  }

  Status Query(const std::string& sql, const RowVisitor& visit) override {
    if (PQsendQuery(connection_.get(), sql.c_str()) == 0) return Dropped();
    PQsetChunkedRowsMode(connection_.get(), kRowsPerChunk);
    while (true) {
      HM_TRY(AwaitReply());
      const Reply reply(PQgetResult(connection_.get()), PQclear);
      if (!reply) return {};
      if (PQresultStatus(reply.get()) == PGRES_FATAL_ERROR) return Refusal(reply);
      HM_TRY(VisitRows(reply, visit));
    }
  }

  std::string ColumnsQuery() const override {
    return "SELECT table_schema, table_name, column_name, data_type, "
           "(current_setting('server_encoding') IN ('LATIN1', 'WIN1252'))::int FROM information_schema.columns "
           "WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2, ordinal_position";
  }

  Result<bool> IsDenied(const std::string& sql_name) override {
    bool is_denied = false;
    HM_TRY(
        Query(fmt::format("SELECT 1 WHERE NOT has_table_privilege(to_regclass({}), 'SELECT')", TextLiteral(sql_name)),
              [&](std::span<const Cell>) {
                is_denied = true;
                return Status();
              }));
    return is_denied;
  }

  // This form means the same whatever standard_conforming_strings is.
  std::string TextLiteral(std::string_view text) const override {
    return "E'" + ReplaceAll(ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "'", "''"), {"\0", 1}, "\\000") + "'";
  }

  std::string_view FindFunction() const override { return "STRPOS"; }

  std::string BytesLiteral(std::string_view bytes) const override {
    return "decode('" + EncodeHex(bytes) + "', 'hex')";
  }

 private:
  static Status VisitRows(const Reply& reply, const RowVisitor& visit) {
    std::vector<Cell> cells(static_cast<std::size_t>(PQnfields(reply.get())));
    Strings decoded(cells.size());
    for (int row = 0; row < PQntuples(reply.get()); ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto column = static_cast<int>(i);
        std::string_view text = PQgetvalue(reply.get(), row, column);
        if (PQftype(reply.get(), column) == kByteArray && text.starts_with("\\x"))
          text = decoded[i] = DecodeHex(text.substr(2));
        cells[i] = {PQgetisnull(reply.get(), row, column) == 1 ? Cell::Kind::kNull : Cell::Kind::kText, text};
      }
      HM_TRY(visit(cells));
    }
    return {};
  }

  // The library has no timeout of its own for a server that has stopped answering.
  Status AwaitReply() {
    while (PQisBusy(connection_.get()) == 1) {
      pollfd socket{PQsocket(connection_.get()), POLLIN, 0};
      if (poll(&socket, 1, timeout_ * 1000) == 0) {
        return Fail(ErrorKind::kUnreadable, "{}", NoAnswerFor(timeout_));
      }
      if (PQconsumeInput(connection_.get()) == 0) return Dropped();
    }
    return {};
  }

  std::unexpected<Error> Dropped() const {
    return Fail(ErrorKind::kUnreadable, "{}", FirstLine(PQerrorMessage(connection_.get())));
  }

  static std::unexpected<Error> Refusal(const Reply& reply) {
    const char* state = PQresultErrorField(reply.get(), PG_DIAG_SQLSTATE);
    const bool passing = state == nullptr || Contains({"08", "40", "53", "57"}, std::string_view(state).substr(0, 2));
    return Fail(passing ? ErrorKind::kUnreadable : ErrorKind::kInvalid, "{}",
                FirstLine(PQresultErrorMessage(reply.get())));
  }

  std::unexpected<Error> LoginFailure() const {
    const std::string message = FirstLine(PQerrorMessage(connection_.get()));
    if (std::string_view(PQerrorMessage(connection_.get())).contains("!password")) return Unsupported("{}", message);
    if (message.contains("password")) return Invalid("{}; {}", message, kPasswordAdvice);
    if (message.contains("certificate") || message.contains("support SSL"))
      return Invalid("{}; {}", message, kTlsAdvice);
    return Dropped();
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, PQfinish};
  int timeout_ = 0;
};

Result<std::unique_ptr<DatabaseConnection>> ConnectToPostgreSql(const DatabaseLogin& login) {
  auto connection = std::make_unique<PostgreSqlConnection>();
  Status connected = connection->Connect(login, login.source.tls);
  if (!connected && connected.error().kind == ErrorKind::kUnsupported) {
    connected = connection->Connect(login, TlsMode::kRequire);
    if (!connected && connected.error().message.contains("support SSL")) return Invalid("{}", kClearPassword);
  }
  HM_TRY(connected);
  return connection;
}

}  // namespace

HM_EXPORT(PostgreSqlModule, postgresql){ConnectToPostgreSql};

}  // namespace hivemend
