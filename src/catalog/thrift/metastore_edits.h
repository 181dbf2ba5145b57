#pragma once

#include "catalog/thrift/metastore_api.h"

namespace hivemend {

/// The metastore's calls that change one table, from Hive 2.3. Each is sent once: see ThriftSession::CallOnce.
class MetastoreEdits {
 public:
  MetastoreEdits(ThriftSession& session, DatabaseName database, std::string table)
      : session_(session), database_(std::move(database)), table_(std::move(table)) {}

  Status CreateTable(const Record& table);
  /// Its data stays.
  Status DropTable();
  /// From Hive 3 a connection may lift the type check for itself.
  /// A server with HIVE-26882 refuses if an Iceberg commit has replaced `expected_pointer` meanwhile.
  Status AlterTable(const Record& table, bool lifts_type_check, std::string_view expected_pointer);
  Status AlterPartitions(const Records& partitions);
  /// The server makes a directory that is missing.
  Status AddPartitions(const Records& partitions);
  /// Their data stays.
  Status DropPartitions(const Strings& names);
  /// An empty partition is the table itself.
  Status SetStatistics(const std::string& partition, const Records& columns);
  Status DeleteStatistics(const std::string& partition, const std::string& column);
  Status Grant(const Records& grants);

 private:
  ThriftSession& session_;
  DatabaseName database_;
  std::string table_;
};

}  // namespace hivemend
