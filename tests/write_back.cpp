// Reads a table through Thrift and writes it back as it came, to show that no field is lost on the way.
// Usage: write_back thrift://HOST:PORT DATABASE TABLE

#include <Metastore.h>

#include <iostream>

#include "catalog/thrift/metastore_api.h"

namespace hivemend {
namespace {

Status WriteBack(const Strings& arguments) {
  if (arguments.size() != 4) return Invalid("usage: write_back thrift://HOST:PORT DATABASE TABLE");
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(arguments[1], {}));
  HM_ASSIGN(const std::unique_ptr<ThriftSession> session, ThriftSession::Create(source, {}));
  HM_ASSIGN(const MetastoreApi api, MetastoreApi::Probe(*session));
  HM_ASSIGN(const Records tables, api.Tables({"", arguments[2]}, {arguments[3]}));
  if (tables.size() != 1) return Invalid("there is no such table");
  return session->Call([&](idl::MetastoreClient& client) {
    client.alter_table_with_environment_context(arguments[2], arguments[3], tables[0], {});
  });
}

}  // namespace
}  // namespace hivemend

int main(int count, char** values) {  // NOLINT(bugprone-exception-escape)
  const hivemend::Status status = hivemend::WriteBack({values, values + count});
  if (!status) std::cerr << status.error().message << '\n';
  return status ? 0 : 2;
}
