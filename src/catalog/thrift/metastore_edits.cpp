#include "catalog/thrift/metastore_edits.h"

#include "Metastore.h"
#include "model/table_kind.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// Otherwise the server lists the directory, rewrites the counts and marks them inaccurate.
idl::Context KeepingStatistics() {
  idl::Context context;
  context.properties["DO_NOT_UPDATE_STATS"] = "true";
  return context;
}

}  // namespace

Status MetastoreEdits::CreateTable(const Record& table) {
  return session_.CallOnce([&](idl::MetastoreClient& client) { client.create_table(table); });
}

Status MetastoreEdits::DropTable() {
  return session_.CallOnce(
      [&](idl::MetastoreClient& client) { client.drop_table(database_.OnTheWire(), table_, false); });
}

Status MetastoreEdits::AlterTable(const Record& table, bool lifts_type_check, std::string_view expected_pointer) {
  idl::Context context = KeepingStatistics();
  if (!expected_pointer.empty())
    context.properties.insert(
        {{"expected_parameter_key", kMetadataPointer}, {"expected_parameter_value", std::string(expected_pointer)}});
  return session_.CallOnce([&](idl::MetastoreClient& client) {
    if (lifts_type_check) client.setMetaConf("metastore.disallow.incompatible.col.type.changes", "false");
    client.alter_table_with_environment_context(database_.OnTheWire(), table_, table, context);
  });
}

Status MetastoreEdits::AlterPartitions(const Records& partitions) {
  if (partitions.empty()) return {};
  return session_.CallOnce([&](idl::MetastoreClient& client) {
    client.alter_partitions_with_environment_context(database_.OnTheWire(), table_, partitions, KeepingStatistics());
  });
}

Status MetastoreEdits::AddPartitions(const Records& partitions) {
  if (partitions.empty()) return {};
  auto request = QueryOf<idl::NewPartitions>(database_);
  request.table = table_;
  request.partitions = partitions;
  Record ignored;
  return session_.CallOnce([&](idl::MetastoreClient& client) { client.add_partitions_req(ignored, request); });
}

Status MetastoreEdits::DropPartitions(const Strings& names) {
  if (names.empty()) return {};
  auto request = QueryOf<idl::OldPartitions>(database_);
  request.table = table_;
  request.partitions.names = names;
  request.deletes_data = false;
  Record ignored;
  return session_.CallOnce([&](idl::MetastoreClient& client) { client.drop_partitions_req(ignored, request); });
}

Status MetastoreEdits::SetStatistics(const std::string& partition, const Records& columns) {
  if (columns.empty()) return {};
  idl::NewStatistics statistics;
  statistics.subject = QueryOf<idl::StatisticsSubject>(database_);
  statistics.subject.of_table = partition.empty();
  statistics.subject.table = table_;
  statistics.subject.analysed_at = Now();
  if (!partition.empty()) statistics.subject.__set_partition(partition);
  statistics.columns = columns;
  return session_.CallOnce([&](idl::MetastoreClient& client) {
    partition.empty() ? client.update_table_column_statistics(statistics)
                      : client.update_partition_column_statistics(statistics);
  });
}

Status MetastoreEdits::DeleteStatistics(const std::string& partition, const std::string& column) {
  return session_.CallOnce([&](idl::MetastoreClient& client) {
    partition.empty()
        ? client.delete_table_column_statistics(database_.OnTheWire(), table_, column, "hive")
        : client.delete_partition_column_statistics(database_.OnTheWire(), table_, partition, column, "hive");
  });
}

Status MetastoreEdits::Grant(const Records& grants) {
  idl::RecordList bag;
  // The server takes a list for one object and one principal, and refuses all of it if one is there already.
  for (const Record& grant : grants) {
    bag.records = {grant};
    HM_TRY(session_.CallOnce([&](idl::MetastoreClient& client) { client.grant_privileges(bag); }));
  }
  return {};
}

}  // namespace hivemend
