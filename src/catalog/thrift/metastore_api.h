#pragma once

#include <map>
#include <vector>

#include "catalog/thrift/thrift_session.h"
#include "model/table.h"
#include "net/thrift_record.h"

namespace hivemend {

using Records = std::vector<Record>;

struct DatabaseName {
  std::string catalog;  ///< Empty before Hive 3.
  std::string name;

  /// As calls that have no field for the catalog take it.
  std::string OnTheWire() const { return catalog.empty() ? name : "@" + catalog + "#" + name; }
};

/// A request that names the database.
template <typename Query>
Query QueryOf(const DatabaseName& database) {
  Query query;
  query.database = database.name;
  if (!database.catalog.empty()) query.__set_catalog(database.catalog);
  return query;
}

/// The metastore's read calls, alike for every version. Failures are as ThriftSession::Call's.
class MetastoreApi {
 public:
  /// Finds the version by which calls the server has: the version that it states is wrong.
  static Result<MetastoreApi> Probe(ThriftSession& session);

  std::string Version() const;
  int major() const { return major_; }
  /// The database that a qualified name stands for on this server.
  DatabaseName DatabaseNamed(std::string_view qualified) const;
  /// Those of every database.
  Result<Records> Functions() const;
  /// One of the server's settings.
  Result<std::string> Setting(const std::string& key, const std::string& fallback) const;
  Result<std::int64_t> LatestEvent() const;
  Result<Records> EventsAfter(std::int64_t id, int most) const;
  Result<bool> HasConstraints(const DatabaseName& database, const std::string& table) const;
  Result<Records> PartitionGrants(const DatabaseName& database, const std::string& table, const Strings& values) const;
  /// Those on a column of any of the table's partitions.
  Result<Records> PartitionColumnGrants(const DatabaseName& database, const std::string& table) const;
  Result<Strings> Catalogs() const;
  Result<Strings> Databases(const std::string& catalog) const;
  Result<Record> Database(const DatabaseName& database) const;
  Result<Strings> TableNames(const DatabaseName& database) const;
  /// Those that exist, in any order.
  Result<Records> Tables(const DatabaseName& database, const Strings& names) const;
  Result<Strings> PartitionNames(const DatabaseName& database, const std::string& table) const;
  Result<Records> Partitions(const DatabaseName& database, const std::string& table, const Strings& names) const;
  /// By partition. With no partitions, the table's own under an empty name.
  Result<std::map<std::string, Records>> Statistics(const DatabaseName& database, const std::string& table,
                                                    const Strings& columns, const Strings& partitions) const;

 private:
  MetastoreApi(ThriftSession& session, int major) : session_(&session), major_(major) {}

  template <typename Value, typename Call>
  Result<Value> Fetch(Call call) const;

  ThriftSession* session_;
  int major_;
  bool is_2_1_ = false;
};

}  // namespace hivemend
