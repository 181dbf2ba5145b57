// Answers many `hivemend read` requests in one process, since starting it costs more than a small table does.
// Usage: batch_read METASTORE FROM=TO. Each input line is "DB.TABLE ENGINE[:KEY=VALUE]... [COLUMN[=VALUE]]", and gets
// one line of JSON.

#include <iostream>
#include <ranges>

#include "engines/engine_settings.h"
#include "report/report_json.h"
#include "scan/engine_read.h"

namespace hivemend {
namespace {

Result<Answer> AnswerRequest(const Warehouse& warehouse, const std::string& table_name, std::string_view engine_name,
                             std::string_view query) {
  const std::vector<std::string_view> parts = Split(engine_name, ':');
  HM_ASSIGN(EngineProfile engine, FindEngine(parts[0]));
  for (const std::string_view setting : parts | std::views::drop(1))
    HM_TRY(SetSwitch(engine, Split(setting, '=').front(), Split(setting, '=').back()));
  HM_ASSIGN(const TableOutline* const outline, warehouse.Find(table_name));
  HM_ASSIGN(const Table table, warehouse.catalog().ReadTable(*outline));
  ReadOptions options;
  const std::size_t equals = query.find('=');
  if (!query.empty()) options.columns = {std::string(query.substr(0, equals))};
  if (equals != std::string_view::npos) options.equality = {options.columns[0], std::string(query.substr(equals + 1))};
  return ReadAsEngine(warehouse, table, engine, options);
}

Status Serve(const Strings& arguments) {
  if (arguments.size() != 3) return Invalid("usage: batch_read METASTORE FROM=TO");
  HM_ASSIGN(Resolver resolver, Resolver::Create({arguments[2]}));
  HM_ASSIGN(const std::unique_ptr<Warehouse> warehouse,
            Warehouse::Open({.name = arguments[1]}, {}, std::move(resolver)));
  for (std::string table, engine, query; std::getline(std::cin >> table >> engine, query);) {
    HM_ASSIGN(const Answer answer, AnswerRequest(*warehouse, table, engine, Trim(query)));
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
