#include "catalog/thrift/metastore_api.h"

#include <Metastore.h>

#include <array>

#include "catalog/thrift/fields.h"

namespace hivemend {
namespace {

using Client = idl::MetastoreClient;

constexpr int kInsertOnlyTables = 2;

/// Without these, Hive 4 and vendors' Hive 3 hand out a changed copy: no buckets, or another location.
Strings RawMetadata() { return {"MANAGERAWMETADATA", "MANAGE_RAW_METADATA", "ACCEPTS_UNMODIFIED_METADATA"}; }

}  // namespace

template <typename Value, typename Call>
Result<Value> MetastoreApi::Fetch(Call call) const {
  Value value;
  HM_TRY(session_->Call([&](Client& client) {
    value = Value();
    call(client, value);
  }));
  return value;
}

Result<MetastoreApi> MetastoreApi::Probe(ThriftSession& session) {
  const std::array<Status (*)(const MetastoreApi&), 3> probes{
      [](const MetastoreApi& api) {
        return api.Tables({"", "default"}, {"hivemend_probe"}).transform([](const auto&) {});
      },
      [](const MetastoreApi& api) { return api.Catalogs().transform([](const auto&) {}); },
      [](const MetastoreApi& api) {
        return api.Fetch<Strings>(std::mem_fn(&Client::get_dataconnectors)).transform([](const auto&) {});
      }};
  int major = 1;
  for (const auto probe : probes) {
    const Status answer = probe(MetastoreApi(session, major + 1));
    if (!answer && answer.error().kind == ErrorKind::kUnreadable) return std::unexpected(answer.error());
    if (!answer && answer.error().kind == ErrorKind::kUnsupported) break;
    ++major;
  }
  MetastoreApi api(session, major);
  if (major > 1) return api;
  // Hive 2.1 reads tables as Hive 1 does, and already knows constraints.
  api.major_ = 2;
  const Result<bool> constraints = api.HasConstraints({"", "default"}, "hivemend_probe");
  if (!constraints && constraints.error().kind == ErrorKind::kUnreadable) return std::unexpected(constraints.error());
  api.is_2_1_ = constraints || constraints.error().kind != ErrorKind::kUnsupported;
  api.major_ = api.is_2_1_ ? 2 : 1;
  return api;
}

std::string MetastoreApi::Version() const {
  return is_2_1_ ? "2.1" : std::array{"1.2", "2.3", "3.1", "4.0"}.at(static_cast<std::size_t>(major_ - 1));
}

Result<Strings> MetastoreApi::Catalogs() const {
  if (major_ < 3) return Strings{""};
  HM_ASSIGN(const idl::NameList list, Fetch<idl::NameList>(std::mem_fn(&Client::get_catalogs)));
  return list.names;
}

Result<Strings> MetastoreApi::Databases(const std::string& catalog) const {
  if (catalog.empty()) return Fetch<Strings>(std::mem_fn(&Client::get_all_databases));
  return Fetch<Strings>([&](Client& client, Strings& names) { client.get_databases(names, "@" + catalog + "#"); });
}

Result<Record> MetastoreApi::Database(const DatabaseName& database) const {
  if (major_ >= 3) {
    idl::DatabaseQuery query;
    query.name = database.name;
    query.catalog = database.catalog;
    query.abilities = RawMetadata();
    query.client = "hivemend";
    Result<Record> record = Fetch<Record>([&](Client& client, Record& out) { client.get_database_req(out, query); });
    if (record || record.error().kind != ErrorKind::kUnsupported) return record;
  }
  return Fetch<Record>([&](Client& client, Record& out) { client.get_database(out, database.OnTheWire()); });
}

Result<Strings> MetastoreApi::TableNames(const DatabaseName& database) const {
  return Fetch<Strings>([&](Client& client, Strings& names) { client.get_all_tables(names, database.OnTheWire()); });
}

Result<Records> MetastoreApi::Tables(const DatabaseName& database, const Strings& names) const {
  if (major_ < 2 || is_2_1_) {
    return Fetch<Records>(
        [&](Client& client, Records& out) { client.get_table_objects_by_name(out, database.name, names); });
  }
  auto query = QueryOf<idl::TablesQuery>(database);
  query.names = names;
  query.capabilities.numbers = {major_ < 3 ? 1 : kInsertOnlyTables};
  query.abilities = RawMetadata();
  query.client = "hivemend";
  HM_ASSIGN(idl::RecordList list, Fetch<idl::RecordList>([&](Client& client, idl::RecordList& out) {
              client.get_table_objects_by_name_req(out, query);
            }));
  return std::move(list.records);
}

// The limit is 16 bits wide and there is no offset, so all names come at once, and the objects then by name.
Result<Strings> MetastoreApi::PartitionNames(const DatabaseName& database, const std::string& table) const {
  return Fetch<Strings>(
      [&](Client& client, Strings& names) { client.get_partition_names(names, database.OnTheWire(), table, -1); });
}

Result<Records> MetastoreApi::Partitions(const DatabaseName& database, const std::string& table,
                                         const Strings& names) const {
  return Fetch<Records>(
      [&](Client& client, Records& out) { client.get_partitions_by_names(out, database.OnTheWire(), table, names); });
}

Result<std::map<std::string, Records>> MetastoreApi::Statistics(const DatabaseName& database, const std::string& table,
                                                                const Strings& columns,
                                                                const Strings& partitions) const {
  if (partitions.empty()) {
    auto query = QueryOf<idl::TableStatisticsQuery>(database);
    query.table = table;
    query.columns = columns;
    HM_ASSIGN(const idl::RecordList list, Fetch<idl::RecordList>([&](Client& client, idl::RecordList& out) {
                client.get_table_statistics_req(out, query);
              }));
    return std::map<std::string, Records>{{"", list.records}};
  }
  auto query = QueryOf<idl::PartitionStatisticsQuery>(database);
  query.table = table;
  query.columns = columns;
  query.partitions = partitions;
  HM_ASSIGN(idl::RecordsByName found, Fetch<idl::RecordsByName>([&](Client& client, idl::RecordsByName& out) {
              client.get_partitions_statistics_req(out, query);
            }));
  return std::move(found.records);
}

DatabaseName MetastoreApi::DatabaseNamed(std::string_view qualified) const {
  const std::size_t mark = qualified.starts_with('@') ? qualified.find('#') : std::string_view::npos;
  if (mark == std::string_view::npos) return {major_ < 3 ? "" : "hive", std::string(qualified)};
  return {std::string(qualified.substr(1, mark - 1)), std::string(qualified.substr(mark + 1))};
}

Result<std::string> MetastoreApi::Setting(const std::string& key, const std::string& fallback) const {
  return Fetch<std::string>([&](Client& client, std::string& out) { client.get_config_value(out, key, fallback); });
}

Result<std::int64_t> MetastoreApi::LatestEvent() const {
  HM_ASSIGN(const idl::EventNumber last,
            Fetch<idl::EventNumber>(std::mem_fn(&Client::get_current_notificationEventId)));
  return last.number;
}

Result<Records> MetastoreApi::EventsAfter(std::int64_t id, int most) const {
  idl::EventsQuery query;
  query.after = id;
  query.most = most;
  HM_ASSIGN(idl::RecordList page, Fetch<idl::RecordList>([&](Client& client, idl::RecordList& out) {
              client.get_next_notification(out, query);
            }));
  return std::move(page.records);
}

Result<Records> MetastoreApi::Functions() const {
  HM_ASSIGN(idl::RecordList functions, Fetch<idl::RecordList>(std::mem_fn(&Client::get_all_functions)));
  return std::move(functions.records);
}

Result<bool> MetastoreApi::HasConstraints(const DatabaseName& database, const std::string& table) const {
  struct Constraint {
    void (Client::*call)(idl::RecordList&, const Record&);
    int since;
    std::int16_t database, table, catalog;  ///< The numbers of the request's fields.
  };
  for (const Constraint& kind : std::to_array<Constraint>({{&Client::get_primary_keys, 2, 1, 2, 3},
                                                           {&Client::get_foreign_keys, 2, 3, 4, 5},
                                                           {&Client::get_unique_constraints, 3, 2, 3, 1},
                                                           {&Client::get_not_null_constraints, 3, 2, 3, 1},
                                                           {&Client::get_default_constraints, 3, 2, 3, 1},
                                                           {&Client::get_check_constraints, 3, 2, 3, 1}})) {
    if (major_ < kind.since) continue;
    Record query;
    query.Set(kind.database, Record::OfText(database.name)).Set(kind.table, Record::OfText(table));
    if (!database.catalog.empty()) query.Set(kind.catalog, Record::OfText(database.catalog));
    HM_ASSIGN(const idl::RecordList found,
              Fetch<idl::RecordList>([&](Client& client, idl::RecordList& out) { (client.*kind.call)(out, query); }));
    if (!found.records.empty()) return true;
  }
  return false;
}

Result<Records> MetastoreApi::PartitionGrants(const DatabaseName& database, const std::string& table,
                                              const Strings& values) const {
  auto object = QueryOf<idl::GrantedObject>(database);
  object.__isset.database = true;
  object.kind = 4;
  object.table = table;
  object.values = values;
  return Fetch<Records>([&](Client& client, Records& out) { client.list_privileges(out, object); });
}

// Asked about one partition, Hive 3 and 4 always answer that there are none. With no database they list all.
Result<Records> MetastoreApi::PartitionColumnGrants(const DatabaseName& database, const std::string& table) const {
  const auto wanted = QueryOf<idl::GrantedObject>(database);
  idl::GrantedObject any;
  any.kind = 5;
  any.values = {""};
  HM_ASSIGN(Records grants, Fetch<Records>([&](Client& client, Records& out) { client.list_privileges(out, any); }));
  std::erase_if(grants, [&](const Record& grant) {
    const Record& object = grant[field::grant::kObject];
    const std::string& catalog = object[field::grant::kCatalog].Text();
    return object[field::grant::kDatabase].Text() != wanted.database || object[field::grant::kTable].Text() != table ||
           (!catalog.empty() && catalog != (wanted.catalog.empty() ? "hive" : wanted.catalog));
  });
  return grants;
}

}  // namespace hivemend
