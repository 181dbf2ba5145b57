#include "catalog/event_log.h"

#include "base/base64.h"
#include "base/codec.h"
#include "model/state.h"

namespace hivemend {
namespace {

// The objects within a message are in Thrift's JSON protocol: {"FIELD": {"TYPE": VALUE}}.

Json ObjectIn(const Json& message, std::string_view key) {
  return Json::Parse(message[key].AsString()).value_or(Json());
}

Parameters ParametersIn(const Json& field) {
  Parameters parameters;
  const Json::Array& map = field["map"].Items();
  if (map.empty()) return parameters;
  for (const auto& [key, value] : map.back().Members()) parameters[key] = value.AsString();
  return parameters;
}

Table TableIn(const Json& object) {
  const Json& descriptor = object["7"]["rec"];
  std::vector<ColumnRecord> columns;
  for (const Json& column : descriptor["1"]["lst"].Items()) {
    if (column.IsObject())
      columns.push_back({Lower(column["1"]["str"].AsString()), column["2"]["str"].AsString(), "", std::ssize(columns)});
  }
  return {.database = Lower(object["2"]["str"].AsString()),
          .name = Lower(object["1"]["str"].AsString()),
          .type = object["12"]["str"].AsString(),
          .owner = object["3"]["str"].AsString(),
          .location = descriptor["2"]["str"].AsString(),
          .storage = std::make_shared<StorageDescriptor>(ColumnList::From(std::move(columns))),
          .parameters = ParametersIn(object["9"]),
          .created = object["4"]["i32"].AsInteger()};
}

/// Engines store the statistics of a load by altering the table or partition.
bool OnlyStatisticsDiffer(const Json& before, const Json& after, std::string_view storage,
                          std::string_view parameters) {
  const auto lasting = [&](const Json& object) {
    Parameters kept = ParametersIn(object[parameters]);
    std::erase_if(kept, [](const auto& each) {
      return IsStatistic(state::kParameter + each.first) || IsStamp(state::kParameter + each.first);
    });
    return kept;
  };
  return before.IsObject() && before[storage].Dump() == after[storage].Dump() && lasting(before) == lasting(after);
}

void ReadAlteration(const Json& message, MetastoreEvent& event) {
  const Json was = ObjectIn(message, "tableObjBeforeJson");
  const Json is = ObjectIn(message, "tableObjAfterJson");
  if (!was.IsObject() || !is.IsObject()) return;
  const auto& [before, after] = event.change.emplace(TableIn(was), TableIn(is));
  event.table = after.FullName();
  event.is_load = before.FullName() == after.FullName() && OnlyStatisticsDiffer(was, is, "7", "9");
  // Other engines leave Hive's stamp as it was.
  const std::int64_t stamped = ParseInteger(Lookup(after.parameters, "last_modified_time")).value_or(0);
  constexpr std::int64_t kSlack = 2;
  if (Lookup(before.parameters, "last_modified_time") != Lookup(after.parameters, "last_modified_time") ||
      std::abs(event.at - stamped) <= kSlack)
    event.who = Lookup(after.parameters, "last_modified_by");
}

}  // namespace

Json EventMessage(std::string_view text) {
  if (text.starts_with('{')) return Json::Parse(text).value_or(Json());
  // Hive 4 stores it compressed, in Base64.
  return FromBase64(text)
      .and_then([](const std::string& bytes) { return DecompressAll(Codec::kGzip, bytes); })
      .and_then(Json::Parse)
      .value_or(Json());
}

MetastoreEvent ParseEvent(std::int64_t id, std::int64_t at, std::string_view type, std::string_view database,
                          std::string_view table, std::string_view message) {
  MetastoreEvent event{.id = id,
                       .at = at,
                       .type = std::string(type),
                       .table = table.empty() ? "" : Lower(fmt::format("{}.{}", database, table)),
                       .alters_table = type == "ALTER_TABLE"};
  if (type == "ALTER_TABLE") {
    if (!message.empty()) ReadAlteration(EventMessage(message), event);
  } else if (type == "ALTER_PARTITION") {
    const Json parsed = EventMessage(message);
    event.is_load = OnlyStatisticsDiffer(ObjectIn(parsed, "partitionObjBeforeJson"),
                                         ObjectIn(parsed, "partitionObjAfterJson"), "6", "7");
  } else if (type == "CREATE_TABLE") {
    event.who = TableIn(ObjectIn(EventMessage(message), "tableObjJson")).owner;
  } else {
    event.is_load = type != "DROP_TABLE";
  }
  return event;
}

}  // namespace hivemend
