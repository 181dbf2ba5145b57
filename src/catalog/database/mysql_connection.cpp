#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>
#include <mariadb/mysqld_error.h>

#include "catalog/database/database_connection.h"
#include "host/installation.h"

namespace hivemend {
namespace {

thread_local MYSQL* connecting = nullptr;

int AcceptAnyCertificate(void* /*tls*/, unsigned /*checks*/) {
  connecting->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  return 0;
}

class MySqlConnection : public DatabaseConnection {
 public:
  /// Fails as kUnsupported if TLS is wanted and not offered.
  Status Connect(const DatabaseLogin& login, bool tls) {
    const MetastoreSource& source = login.source;
    timeout_ = static_cast<unsigned>(login.policy.timeout_seconds);
    Set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
    Set(MYSQL_OPT_CONNECT_TIMEOUT, static_cast<unsigned>(login.policy.ConnectSeconds()));
    Set(MYSQL_OPT_READ_TIMEOUT, timeout_);
    Set(MYSQL_OPT_WRITE_TIMEOUT, timeout_);
    Set(MYSQL_OPT_LOCAL_INFILE, 0U);  // Otherwise a server may ask for any local file.
    // Only when it verifies does the library stop at a server without TLS. Otherwise it goes on as if it had TLS, and
    // sends MySQL 8 the password in the clear. So it always verifies, if only by a check that accepts anything.
    Set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(tls));
    Set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(tls));
    if (source.tls < TlsMode::kVerifyAuthority) {
      connecting = mysql_.get();
      mysql_optionsv(mysql_.get(), MARIADB_OPT_TLS_VERIFICATION_CALLBACK, AcceptAnyCertificate);
    }
    // A server may switch to a plugin that sends the password as it is, as for LDAP and PAM.
    if (!tls && source.tls != TlsMode::kDisable)
      mysql_options(
          mysql_.get(), MARIADB_OPT_RESTRICTED_AUTH,
          "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec,auth_gssapi_client");
    mysql_options(mysql_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (const std::string plugins = MySqlPluginDirectory(); !plugins.empty())
      mysql_options(mysql_.get(), MYSQL_PLUGIN_DIR, plugins.c_str());
    if (!login.ca_file.empty()) mysql_options(mysql_.get(), MYSQL_OPT_SSL_CA, login.ca_file.c_str());
    const char* password = source.password.empty() ? nullptr : source.password.c_str();  // Then MYSQL_PWD counts.
    if (mysql_real_connect(mysql_.get(), login.server.host.c_str(), source.user.c_str(), password,
                           source.database.c_str(), static_cast<unsigned>(login.server.port), nullptr, 0) == nullptr) {
      return Failure();
    }
    // Unless it is strict, the server cuts a value that does not fit its column, and stores "?" for what latin1 lacks.
    for (const char* sql : {"SET SESSION sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES', SESSION net_write_timeout = 3600",
                            "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                            login.writes ? "SET SESSION autocommit = 1"
                                         : "START TRANSACTION /*!50605 READ ONLY, */ WITH CONSISTENT SNAPSHOT"}) {
      if (mysql_query(mysql_.get(), sql) != 0) return Failure();
    }
    return {};
  }

  Status Query(const std::string& sql, const RowVisitor& visit) override {
    if (mysql_real_query(mysql_.get(), sql.data(), sql.size()) != 0) return Failure();
    const std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES*)> rows(mysql_use_result(mysql_.get()), mysql_free_result);
    if (!rows) return mysql_field_count(mysql_.get()) == 0 ? Status() : Failure();
    std::vector<Cell> cells(mysql_num_fields(rows.get()));
    while (char* const* values = mysql_fetch_row(rows.get())) {
      const unsigned long* sizes = mysql_fetch_lengths(rows.get());
      for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i] = values[i] == nullptr ? Cell() : Cell{Cell::Kind::kText, {values[i], sizes[i]}};
      }
      HM_TRY(visit(cells));
    }
    if (mysql_errno(mysql_.get()) != 0) return Failure();
    return {};
  }

  std::string ColumnsQuery() const override {
    return "SELECT table_schema, table_name, column_name, data_type, character_set_name = 'latin1' "
           "FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY table_name, ordinal_position";
  }

  Result<bool> IsDenied(const std::string& sql_name) override {
    const Status read = Query(fmt::format("SELECT * FROM {} LIMIT 0", sql_name), nullptr);
    const unsigned code = mysql_errno(mysql_.get());
    if (read || code == ER_NO_SUCH_TABLE) return false;
    if (code == ER_TABLEACCESS_DENIED_ERROR || code == ER_COLUMNACCESS_DENIED_ERROR) return true;
    return std::unexpected(read.error());
  }

  std::string TextLiteral(std::string_view text) const override {
    std::string escaped(2 * text.size() + 1, '\0');
    escaped.resize(mysql_real_escape_string(mysql_.get(), escaped.data(), text.begin(), text.size()));
    return "'" + escaped + "'";
  }

 private:
  template <typename Value>
  void Set(mysql_option option, Value value) {
    mysql_options(mysql_.get(), option, &value);
  }

  std::unexpected<Error> Failure() const {
    const unsigned code = mysql_errno(mysql_.get());
    const std::string_view message = mysql_error(mysql_.get());
    if (code == CR_PLUGIN_NOT_ALLOWED) return Invalid("{}", kClearPassword);
    if (code == ER_ACCESS_DENIED_ERROR) return Invalid("{}; {}", message, kPasswordAdvice);
    if (code == CR_SSL_CONNECTION_ERROR && message.contains("does not support")) {
      return Unsupported("it does not offer TLS; ?sslmode=prefer in the URL connects without TLS");
    }
    if (code == CR_SSL_CONNECTION_ERROR && (message.contains("ertificate") || message.contains("verification"))) {
      return Invalid("{}; {}", message, kTlsAdvice);
    }
    if (code == CR_SERVER_LOST || code == CR_SERVER_GONE_ERROR || code == CR_SSL_CONNECTION_ERROR) {
      return Fail(ErrorKind::kUnreadable, "{}: it dropped the connection, or was silent for {} s (--timeout)", message,
                  timeout_);
    }
    const bool passing = code == CR_CONNECTION_ERROR || code == CR_CONN_HOST_ERROR || code == CR_UNKNOWN_HOST ||
                         code == ER_CON_COUNT_ERROR || code == ER_SERVER_SHUTDOWN || code == ER_QUERY_INTERRUPTED ||
                         code == ER_CONNECTION_KILLED || code == ER_LOCK_DEADLOCK || code == ER_LOCK_WAIT_TIMEOUT;
    return Fail(passing ? ErrorKind::kUnreadable : ErrorKind::kInvalid, "{}", message);
  }

  std::unique_ptr<MYSQL, void (*)(MYSQL*)> mysql_{mysql_init(nullptr), mysql_close};
  unsigned timeout_ = 0;
};

Result<std::unique_ptr<DatabaseConnection>> ConnectToMySql(const DatabaseLogin& login) {
  auto connection = std::make_unique<MySqlConnection>();
  Status connected = connection->Connect(login, login.source.tls != TlsMode::kDisable);
  if (!connected && connected.error().kind == ErrorKind::kUnsupported && login.source.tls == TlsMode::kPrefer) {
    connection = std::make_unique<MySqlConnection>();
    connected = connection->Connect(login, false);
  }
  HM_TRY(connected);
  return connection;
}

}  // namespace

HM_EXPORT(MySqlModule, mysql){ConnectToMySql};

}  // namespace hivemend
