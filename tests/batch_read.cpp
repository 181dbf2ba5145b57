// Answers many `hivemend read` requests in one process, since starting it costs more than a small table does.
// Usage: batch_read METASTORE FROM=TO. Each input line is "DB.TABLE ENGINE[:KEY=VALUE]", and gets one line of JSON.

#include <iostream>

#include "engines/engine_settings.h"
#include "report/report_json.h"
#include "scan/engine_read.h"

namespace hivemend {
namespace {

Result<Answer> AnswerRequest(const Warehouse& warehouse, const std::string& table_name, std::string_view engine_name) {
  const std::vector<std::string_view> parts = Split(engine_name, ':');
  HM_ASSIGN(EngineProfile engine, FindEngine(parts[0]));
  if (parts.size() > 1) HM_TRY(SetSwitch(engine, Split(parts[1], '=').front(), Split(parts[1], '=').back()));
  HM_ASSIGN(const TableOutline* const outline, warehouse.Find(table_name));
  HM_ASSIGN(const Table table, warehouse.catalog().ReadTable(*outline));
  return ReadAsEngine(warehouse, table, engine, {});
}

Status Serve(const Strings& arguments) {
  if (arguments.size() != 3) return Invalid("usage: batch_read METASTORE FROM=TO");
  HM_ASSIGN(Resolver resolver, Resolver::Create({arguments[2]}));
  HM_ASSIGN(const std::unique_ptr<Warehouse> warehouse,
            Warehouse::Open({.name = arguments[1]}, {}, std::move(resolver)));
  for (std::string table, engine; std::cin >> table >> engine;) {
    HM_ASSIGN(const Answer answer, AnswerRequest(*warehouse, table, engine));
    std::cout << ToJson(answer).Dump() << '\n';
  }
  return {};
}

}  // namespace
}  // namespace hivemend

int main(int count, char** values) {  // NOLINT(bugprone-exception-escape)
  const hivemend::Status status = hivemend::Serve({values, values + count});
  if (!status) std::cerr << status.error().message << '\n';
  return status ? 0 : 2;
}
