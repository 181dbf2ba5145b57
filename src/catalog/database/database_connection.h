#pragma once

#include <functional>
#include <memory>
#include <span>

#include "catalog/copy/copy_tables.h"
#include "catalog/metastore_source.h"

namespace hivemend {

/// A session with the metastore's database, inside one read-only transaction that sees a single moment.
/// A failure that another try might cure is kUnreadable.
class DatabaseConnection {
 public:
  using RowVisitor = std::function<Status(std::span<const Cell>)>;

  virtual ~DatabaseConnection() = default;

  /// Streams the rows. Double quotes enclose names, in MySQL too.
  virtual Status Query(const std::string& sql, const RowVisitor& visit) = 0;
  /// Selects the schema, table, column, type and whether it is latin1, of each column that the account may read.
  virtual std::string ColumnsQuery() const = 0;
};

struct DatabaseLogin {
  const MetastoreSource& source;
  const Endpoint& server;
  const RequestPolicy& policy;
  std::string ca_file;
};

Result<std::unique_ptr<DatabaseConnection>> ConnectToMySql(const DatabaseLogin& login);
Result<std::unique_ptr<DatabaseConnection>> ConnectToPostgreSql(const DatabaseLogin& login);

inline constexpr std::string_view kPasswordAdvice =
    "the password comes from --password-file, HIVEMEND_PASSWORD, or javax.jdo.option.ConnectionPassword in "
    "hive-site.xml";
inline constexpr std::string_view kTlsAdvice = "give its authority with --ca-file, or another ?sslmode= in the URL";

}  // namespace hivemend
