#include "catalog/thrift/thrift_databases.h"

#include "Metastore.h"
#include "catalog/metastore_schema.h"
#include "catalog/thrift/fields.h"

namespace hivemend {
namespace {

constexpr std::array kDatabasePlaces{std::pair{state::kLocation, field::database::kLocation},
                                     std::pair{state::kManagedLocation, field::database::kManagedLocation}};

Result<Records> FunctionsOf(const MetastoreApi& api, const std::string& database) {
  HM_ASSIGN(Records functions, api.Functions());
  std::erase_if(functions, [&](const Record& each) {
    return QualifiedDatabase(each[field::function::kCatalog].Text(), each[field::function::kDatabase].Text()) !=
           database;
  });
  return functions;
}

std::string ResourceField(const Record& function, std::size_t index) {
  return fmt::format("{}{}.{}", state::kResource, function[field::function::kName].Text(), index);
}

}  // namespace

Result<State> ReadThriftDatabase(const MetastoreApi& api, const std::string& name) {
  HM_ASSIGN(const Record database, api.Database(api.DatabaseNamed(name)));
  State state{{state::kExists, "true"}};
  for (const auto& [key, number] : kDatabasePlaces) state[key] = database[number].Text();
  HM_ASSIGN(const Records functions, FunctionsOf(api, name));
  for (const Record& function : functions) {
    for (std::size_t index = 0; const Record& resource : function[field::function::kResources].Items())
      state[ResourceField(function, index++)] = resource[field::function::kResourceUri].Text();
  }
  return state;
}

Status WriteThriftDatabase(ThriftSession& session, const MetastoreApi& api, const std::string& name,
                           const Transition& change) {
  const DatabaseName own = api.DatabaseNamed(name);
  const Strings changed = change.Changed();
  HM_ASSIGN(Record database, api.Database(own));
  bool has_moved = false;
  for (const auto& [key, number] : kDatabasePlaces) {
    if (!Contains(changed, key)) continue;
    database.Set(number, Record::OfText(change.to.at(key)));
    has_moved = true;
  }
  if (has_moved)
    HM_TRY(session.CallOnce([&](idl::MetastoreClient& client) { client.alter_database(own.OnTheWire(), database); }));
  HM_ASSIGN(Records functions, FunctionsOf(api, name));
  for (Record& function : functions) {
    Records resources = function.TakeItems(field::function::kResources);
    bool is_changed = false;
    for (std::size_t index = 0; index < resources.size(); ++index) {
      const std::string key = ResourceField(function, index);
      if (!Contains(changed, key)) continue;
      resources[index].Set(field::function::kResourceUri, Record::OfText(change.to.at(key)));
      is_changed = true;
    }
    if (!is_changed) continue;
    function.Set(field::function::kResources, Record::OfStructs(std::move(resources)));
    HM_TRY(session.CallOnce([&](idl::MetastoreClient& client) {
      client.alter_function(own.OnTheWire(), function[field::function::kName].Text(), function);
    }));
  }
  return {};
}

}  // namespace hivemend
