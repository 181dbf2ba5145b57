#include "operations/read.h"

#include "scan/engine_read.h"

namespace hivemend {

Result<ReadResult> RunRead(const Connection& connection, const ReadRequest& request, Observer& observer) {
  if (request.scan.engines.size() != 1)
    return Invalid("read answers for one engine: give --engine E, as `hivemend engines` lists them");
  HM_ASSIGN(Session session, Session::Open(connection, request.scan, {.only_around = true}, observer));
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(request.scan.tables.at(0)));
  HM_TRY(session.CheckFilter({outline}));
  HM_ASSIGN(const Table table, session.warehouse->catalog().ReadTable(*outline));
  const EngineProfile& engine = session.rules.engines[0];
  ReadOptions options{session.scan.filter, request.limit, request.columns};
  if (!request.where.empty()) {
    const std::size_t equals = request.where.find('=');
    if (equals == std::string::npos) return Invalid("--where {}: expected COLUMN=VALUE", request.where);
    options.equality = {request.where.substr(0, equals), request.where.substr(equals + 1)};
  }
  HM_ASSIGN(Answer answer, ReadAsEngine(*session.warehouse, table, engine, options));
  std::erase_if(session.caveats, [](const Caveat& caveat) { return !caveat.rule.empty(); });
  return ReadResult{std::move(answer), engine, session.setting_sources, session.caveats};
}

}  // namespace hivemend
