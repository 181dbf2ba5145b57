#include "repair/migration.h"

#include <ranges>

#include "base/hash.h"
#include "model/location.h"
#include "model/state.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

Json TallyJson(const Tally& tally) { return Json::Object{{"files", tally.files}, {"bytes", tally.bytes}}; }

Tally TallyFrom(const Json& json) {
  return {static_cast<std::uint64_t>(json["files"].AsInteger()), static_cast<std::uint64_t>(json["bytes"].AsInteger())};
}

Json StockJson(const std::optional<MigrationVerdict::Stock>& stock) {
  return stock ? Json(Json::Object{
                     {"engine", stock->engine}, {"outcome", NameOf(stock->outcome)}, {"because", stock->because}})
               : Json();
}

bool HaveOneShape(const Fields& declared, const IcebergFields& fields) {
  return std::ranges::equal(declared, fields, [](const Field& column, const IcebergField& field) {
    return HaveOneShape(column.type.children, field.children);
  });
}

}  // namespace

std::string Migration::CopyOf(std::string_view location) const {
  if (IsWithin(location, table.location))
    return fmt::format("{}/data{}", place, location.substr(table.location.size()));
  return fmt::format("{}/data/elsewhere-{:016x}/{}", place, Hash(ParentPath(location)), BaseName(location));
}

Json ToJson(const Migration& migration) {
  const NewIcebergTable& table = migration.table;
  const IcebergShape& shape = migration.shape;
  Json::Array declared;
  for (const Field& column : shape.declared) declared.emplace_back(ToString(column.type));
  return Json::Object{{"to", "iceberg"},
                      {"place", migration.place},
                      {"uuid", table.uuid},
                      {"location", table.location},
                      // As text, since JSON tools round a large number.
                      {"snapshot_id", std::to_string(table.snapshot_id)},
                      {"columns", ToJson(table.columns)},
                      {"keys", ToJson(table.keys)},
                      {"last_id", table.last_id},
                      {"hive_types", std::move(declared)},
                      {"name_mapping", ToJson(shape.names)},
                      {"renamed", ToJson(shape.wishes.renamed)},
                      {"properties", ToJson(table.properties)},
                      {"data", TallyJson(migration.files)},
                      {"copied", TallyJson(migration.copied)},
                      {"rows", migration.rows},
                      {"cuts_nanoseconds", migration.cuts_nanoseconds},
                      {"copies_int96", shape.copies_int96},
                      {"copies_narrower", shape.copies_narrower}};
}

Result<Migration> MigrationFromJson(const Json& json) {
  if (json["to"].AsString() != "iceberg")
    return Unsupported("this hivemend cannot migrate to '{}'; upgrade it", json["to"].AsString());
  Migration migration{
      .table = {json["uuid"].AsString(), json["location"].AsString(), IcebergFieldsFrom(json["columns"]),
                IcebergFieldsFrom(json["keys"]), static_cast<int>(json["last_id"].AsInteger()),
                StateFromJson(json["properties"]), ParseInteger(json["snapshot_id"].AsString()).value_or(0)},
      .place = json["place"].AsString(),
      .files = TallyFrom(json["data"]),
      .copied = TallyFrom(json["copied"]),
      .rows = static_cast<std::uint64_t>(json["rows"].AsInteger()),
      .cuts_nanoseconds = json["cuts_nanoseconds"].AsBool()};
  migration.shape.fields = migration.table.columns;
  migration.shape.names = NameMappingFrom(json["name_mapping"]);
  migration.shape.copies_narrower = json["copies_narrower"].AsBool();
  migration.shape.copies_int96 = json["copies_int96"].AsBool();
  migration.shape.wishes.renamed = StateFromJson(json["renamed"]);
  for (const auto& [field, spelling] : std::views::zip(migration.table.columns, json["hive_types"].Items())) {
    HM_ASSIGN(Type type, ParseType(spelling.AsString()));
    migration.shape.declared.push_back({field.name, std::move(type)});
  }
  // An undo empties that place.
  if (ParentPath(migration.place) != migration.table.location ||
      !BaseName(migration.place).starts_with(kMigrationName) || migration.table.uuid.contains('/') ||
      !HaveOneShape(migration.shape.declared, migration.shape.fields))
    return Invalid("its migration is damaged");
  return migration;
}

Strings MigrationVerdict::CopyReasons() const {
  Strings reasons;
  for (const auto& [quirk, tally] : quirks) {
    if (NeedsCopy(quirk)) reasons.push_back(fmt::format("files {}: {}", TraitsOf(quirk).words, tally.Words()));
  }
  return reasons;
}

Json ToJson(const MigrationVerdict& verdict) {
  Json copies = Json::Object();
  for (const auto& [quirk, tally] : verdict.quirks) {
    if (NeedsCopy(quirk)) copies.Set(TraitsOf(quirk).name, TallyJson(tally));
  }
  return Json::Object{{"table", verdict.table},
                      {"verdict", NameOf(verdict.kind)},
                      {"reason", Json::StringOrNull(verdict.reason)},
                      {"data", TallyJson(verdict.files)},
                      {"copied", TallyJson(verdict.copied)},
                      {"copied_because", std::move(copies)},
                      {"changes_of_meaning", verdict.changes_of_meaning},
                      {"spark_migrate", StockJson(verdict.spark)},
                      {"trino_migrate", StockJson(verdict.trino)}};
}

}  // namespace hivemend
