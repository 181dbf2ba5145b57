#include "catalog/thrift/record_state.h"

#include <algorithm>

#include "catalog/catalog_writer.h"
#include "catalog/thrift/fields.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

std::string ListOf(const Record& columns) {
  Json::Array list;
  for (const Record& column : columns.Items()) {
    const Record& comment = column[field::column::kComment];
    list.push_back(ColumnJson(column[field::column::kName].Text(), column[field::column::kType].Text(),
                              comment.IsSet() ? std::optional<std::string_view>(comment.Text()) : std::nullopt,
                              std::ssize(list), list.size()));
  }
  return Json(std::move(list)).Dump();
}

Record ListFrom(std::string_view text) {
  const Json list = Json::Parse(text).value_or(Json());
  std::vector<Record> columns;
  for (const Json& each : list.Items()) {
    Record& column = columns.emplace_back();
    column.Set(field::column::kName, Record::OfText(each["name"].AsString()))
        .Set(field::column::kType, Record::OfText(each["type"].AsString()));
    if (each["comment"].IsString()) column.Set(field::column::kComment, Record::OfText(each["comment"].AsString()));
  }
  return Record::OfStructs(std::move(columns));
}

State StateFrom(const Record& storage, const Record& parameters) {
  namespace part = field::storage;
  State state{{state::kExists, "true"},
              {state::kColumns, ListOf(storage[part::kColumns])},
              {state::kLocation, storage[part::kLocation].Text()},
              {state::kInputFormat, storage[part::kInputFormat].Text()},
              {state::kSerde, storage[part::kSerde][field::serde::kLibrary].Text()},
              {state::kBuckets, std::to_string(storage[part::kBuckets].Integer())}};
  for (const auto& [key, value] : storage[part::kSerde][field::serde::kParameters].TextMap())
    state[SerdeField(key)] = value;
  for (const auto& [key, value] : parameters.TextMap()) state[state::kParameter + key] = value;
  return state;
}

/// With the columns, place and format that the state has.
Record StorageFor(Record storage, const State& state) {
  namespace part = field::storage;
  Record serde = storage[part::kSerde];
  serde.Set(field::serde::kParameters, Record::OfTextMap(FieldsUnder(state, state::kSerdeParameter)));
  if (state.contains(state::kSerde)) serde.Set(field::serde::kLibrary, Record::OfText(state.at(state::kSerde)));
  storage.Set(part::kColumns, ListFrom(Lookup(state, state::kColumns))).Set(part::kSerde, std::move(serde));
  for (const auto& [number, name] :
       {std::pair{part::kLocation, state::kLocation}, {part::kInputFormat, state::kInputFormat}}) {
    if (state.contains(name)) storage.Set(number, Record::OfText(state.at(name)));
  }
  return std::move(storage.Unset(part::kSkew).Unset(part::kSubdirectories));
}

/// The map's keys are lists of values.
std::string SkewedField(const Record& values) { return state::kSkewed + Json(values.Texts()).Dump(); }

Record WithSkewedPlaces(Record skew, const State& state) {
  Record places = skew[field::skew::kLocations];
  for (std::size_t i = 0; i + 1 < places.Items().size(); i += 2) {
    if (const auto place = state.find(SkewedField(places.Items()[i])); place != state.end())
      places.SetItem(i + 1, Record::OfText(place->second));
  }
  return std::move(skew.Set(field::skew::kLocations, std::move(places)));
}

Record ViewStorage() {
  namespace part = field::storage;
  Record storage;
  storage.Set(part::kInputFormat, Record::OfText(kViewInputFormat))
      .Set(part::kOutputFormat, Record::OfText(kViewOutputFormat))
      .Set(part::kBuckets, Record::OfInt32(-1))
      .Set(part::kBucketColumns, Record::OfTexts({}))
      .Set(part::kSortColumns, Record::OfStructs({}))
      .Set(part::kParameters, Record::OfTextMap({}));
  return storage;
}

}  // namespace

State StateOfTable(const Record& table) {
  namespace part = field::table;
  State state = StateFrom(table[part::kStorage], table[part::kParameters]);
  state.insert({{state::kCreated, std::to_string(table[part::kCreated].Integer())},
                {state::kType, table[part::kType].Text()},
                {state::kOwner, table[part::kOwner].Text()},
                {state::kKeys, ListOf(table[part::kPartitionKeys])}});
  if (!table[part::kViewExpanded].Text().empty()) state[state::kViewText] = table[part::kViewExpanded].Text();
  return state;
}

State StateOfPartition(const Record& partition) {
  return StateFrom(partition[field::partition::kStorage], partition[field::partition::kParameters]);
}

State SkewedPlacesOf(const Record& storage) {
  const std::vector<Record>& places = storage[field::storage::kSkew][field::skew::kLocations].Items();
  State state;
  for (std::size_t i = 0; i + 1 < places.size(); i += 2) state[SkewedField(places[i])] = places[i + 1].Text();
  return state;
}

Record WithChange(Record object, const Transition& change) {
  const bool is_table = change.item.empty();
  const auto storage_field = is_table ? std::int16_t{field::table::kStorage} : std::int16_t{field::partition::kStorage};
  const Strings changed = change.Changed();
  Record storage = object[storage_field];
  if (Contains(changed, state::kColumns))
    storage.Set(field::storage::kColumns, ListFrom(Lookup(change.to, state::kColumns)));
  if (std::ranges::any_of(changed, [](const std::string& each) { return each.starts_with(state::kSerdeParameter); })) {
    Record serde = storage[field::storage::kSerde];
    storage.Set(field::storage::kSerde, serde.Set(field::serde::kParameters,
                                                  Record::OfTextMap(FieldsUnder(change.to, state::kSerdeParameter))));
  }
  if (Contains(changed, state::kSerde)) {
    Record serde = storage[field::storage::kSerde];
    storage.Set(field::storage::kSerde, serde.Set(field::serde::kLibrary, Record::OfText(change.to.at(state::kSerde))));
  }
  for (const auto& [number, name] : {std::pair{field::storage::kLocation, state::kLocation},
                                     {field::storage::kInputFormat, state::kInputFormat},
                                     {field::storage::kOutputFormat, state::kOutputFormat}}) {
    if (Contains(changed, name) && change.to.contains(name)) storage.Set(number, Record::OfText(change.to.at(name)));
  }
  if (Contains(changed, state::kType)) object.Set(field::table::kType, Record::OfText(change.to.at(state::kType)));
  if (std::ranges::any_of(changed, NamesOwnerOfPlace))
    storage.Set(field::storage::kSkew, WithSkewedPlaces(storage[field::storage::kSkew], change.to));
  if (Contains(changed, state::kName)) {
    const auto [database, name] = SplitTableName(change.to.at(state::kName));
    object.Set(field::table::kName, Record::OfText(name))
        .Set(field::table::kDatabase, Record::OfText(database.substr(database.find('#') + 1)));
  }
  State to = change.to;
  if (changed != Strings{state::kLock}) to.erase(state::kDdlTime);  // The server then stamps it, as for any ALTER.
  object.Set(is_table ? std::int16_t{field::table::kParameters} : std::int16_t{field::partition::kParameters},
             Record::OfTextMap(FieldsUnder(to, state::kParameter)));
  return std::move(object.Set(storage_field, std::move(storage)));
}

Record NewPartition(const Record& table, const Transition& change) {
  namespace part = field::partition;
  Strings values;
  for (const PartitionValue& each : ParsePartitionName(change.item)) values.push_back(each.value);
  Record storage = table[field::table::kStorage];
  storage.Set(field::storage::kLocation, Record::OfText(std::string(Lookup(change.to, state::kLocation))));
  if (change.to.contains(state::kSerde)) storage = StorageFor(std::move(storage), change.to);
  Record partition;
  partition.Set(part::kValues, Record::OfTexts(values))
      .Set(part::kDatabase, table[field::table::kDatabase])
      .Set(part::kTable, table[field::table::kName])
      .Set(part::kStorage, std::move(storage))
      .Set(part::kParameters, Record::OfTextMap({}));
  if (table[field::table::kCatalog].IsText()) partition.Set(part::kCatalog, table[field::table::kCatalog]);
  return partition;
}

Record NewTable(const Record& like, const std::string& name, const State& state) {
  namespace part = field::table;
  const bool is_view = state.contains(state::kViewText);
  Record table;
  table.Set(part::kName, Record::OfText(name))
      .Set(part::kType, Record::OfText(state.at(state::kType)))
      .Set(part::kStorage, StorageFor(is_view ? ViewStorage() : like[part::kStorage], state))
      .Set(part::kPartitionKeys, is_view ? Record::OfStructs({}) : like[part::kPartitionKeys])
      .Set(part::kParameters, Record::OfTextMap(FieldsUnder(state, state::kParameter)));
  for (const auto number : {part::kDatabase, part::kOwner, part::kCatalog, part::kOwnerType}) {
    if (like[number].IsSet()) table.Set(number, like[number]);
  }
  for (const auto number : {part::kViewOriginal, part::kViewExpanded}) {
    if (is_view) table.Set(number, Record::OfText(state.at(state::kViewText)));
  }
  return table;
}

}  // namespace hivemend
