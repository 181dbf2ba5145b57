#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/module.h"
#include "catalog/copy/copy_tables.h"
#include "catalog/metastore_source.h"

namespace hivemend {

/// A session with the metastore's database. Unless it was opened to write, it is inside one read-only transaction that
/// sees a single moment.
/// A failure that another try might cure is kUnreadable.
class DatabaseConnection {
 public:
  using RowVisitor = std::function<Status(std::span<const Cell>)>;

  virtual ~DatabaseConnection() = default;

  /// Streams the rows. Double quotes enclose names, in MySQL too.
  virtual Status Query(const std::string& sql, const RowVisitor& visit) = 0;
  /// Selects the schema, table, column, type and whether it is latin1, of each column that the account may read.
  virtual std::string ColumnsQuery() const = 0;
  /// Whether the account is denied the table, or any column of it. Such a table may look as if it did not exist.
  virtual Result<bool> IsDenied(const std::string& /*sql_name*/) { return false; }
  virtual std::string TextLiteral(std::string_view text) const = 0;
  virtual std::string BytesLiteral(std::string_view bytes) const { return "X'" + EncodeHex(bytes) + "'"; }
  /// The function that gives where its second argument starts in its first.
  virtual std::string_view FindFunction() const { return "INSTR"; }
  virtual bool IsSnapshot() const { return false; }
  virtual std::string Begin() const { return "BEGIN"; }
  /// What makes a SELECT lock its rows until the transaction ends.
  virtual std::string Locking() const { return " FOR UPDATE"; }
};

struct DatabaseLogin {
  const MetastoreSource& source;
  const Endpoint& server;
  const RequestPolicy& policy;
  std::string ca_file;
  bool writes = false;
};

struct MySqlModule {
  static constexpr std::string_view kName = "mysql";
  Result<std::unique_ptr<DatabaseConnection>> (&connect)(const DatabaseLogin& login);
};

struct PostgreSqlModule {
  static constexpr std::string_view kName = "postgresql";
  Result<std::unique_ptr<DatabaseConnection>> (&connect)(const DatabaseLogin& login);
};

std::unique_ptr<DatabaseConnection> ConnectToSqlite(SqliteDatabase database);

/// Has `use` work on a connection to the first of the source's servers that answers, and again on a new one for as long
/// as the policy allows if it fails as kUnreadable.
Status WithDatabase(const MetastoreSource& source, const Access& access, bool writes,
                    const std::function<Status(std::unique_ptr<DatabaseConnection>)>& use);

inline constexpr std::string_view kPasswordAdvice =
    "the password comes from --password-file, HIVEMEND_PASSWORD, or javax.jdo.option.ConnectionPassword in "
    "hive-site.xml";
inline constexpr std::string_view kClearPassword =
    "it offers no TLS, and asks for the password in clear; ?sslmode=disable in the URL sends it so";
inline constexpr std::string_view kTlsAdvice = "give its authority with --ca-file, or another ?sslmode= in the URL";

}  // namespace hivemend
