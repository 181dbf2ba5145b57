#include "catalog/glue/glue_statistics.h"

#include "base/batches.h"

namespace hivemend {
namespace {

Status FirstErrorIn(const Json& reply) {
  for (const Json& each : reply["Errors"].Items()) {
    const std::string& code = each["Error"]["ErrorCode"].AsString();
    // That is how Glue answers for a column that has none.
    if (code == "EntityNotFoundException") continue;
    return Fail(GlueApi::IsPassing(code) ? ErrorKind::kNotSent : ErrorKind::kInvalid, "column statistics: {}: {}", code,
                each["Error"]["ErrorMessage"].AsString());
  }
  return {};
}

Result<Json> CallUntilNoErrors(const GlueApi& api, const std::string& operation, const Json& request) {
  for (int failures = 1;; ++failures) {
    HM_ASSIGN(Json reply, api.Call(operation, request));
    const Status whole = FirstErrorIn(reply);
    if (whole) return reply;
    if (whole.error().kind != ErrorKind::kNotSent || !api.WaitsToRetry(failures))
      return Invalid("{}", whole.error().message);
  }
}

}  // namespace

GlueStatistics::GlueStatistics(const GlueApi& api, const std::string& table, const Strings& values)
    : api_(api),
      subject_(AboutGlueTable(table)),
      operation_(values.empty() ? "ColumnStatisticsForTable" : "ColumnStatisticsForPartition") {
  if (!values.empty()) subject_.Set("PartitionValues", values);
}

Result<Json::Array> GlueStatistics::Read(const Strings& columns) const {
  constexpr std::size_t kColumnsToARead = 100;
  Json::Array found;
  for (const Strings& some : InBatchesOf(columns, kColumnsToARead)) {
    HM_ASSIGN(const Json reply, CallUntilNoErrors(api_, "Get" + operation_, WithMember(subject_, "ColumnNames", some)));
    found.append_range(reply["ColumnStatisticsList"].Items());
  }
  return found;
}

Status GlueStatistics::Write(const Transition& change) const {
  for (const std::string& field : change.Changed()) {
    if (!field.starts_with(state::kStatistics)) continue;
    Result<Json> written;
    if (change.to.contains(field)) {
      HM_ASSIGN(Json statistics, Json::Parse(change.to.at(field)));
      written = CallUntilNoErrors(api_, "Update" + operation_,
                                  WithMember(subject_, "ColumnStatisticsList", Json::Array{std::move(statistics)}));
    } else {
      written = api_.Call("Delete" + operation_, WithMember(subject_, "ColumnName", field.substr(field.find(':') + 1)));
    }
    if (!written && written.error().kind != ErrorKind::kAbsent) return std::unexpected(written.error());
  }
  return {};
}

}  // namespace hivemend
