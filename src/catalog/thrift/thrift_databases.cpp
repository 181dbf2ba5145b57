#include "catalog/thrift/thrift_databases.h"

#include "Metastore.h"
#include "catalog/thrift/fields.h"

namespace hivemend {
namespace {

constexpr std::array kDatabasePlaces{std::pair{state::kLocation, field::database::kLocation},
                                     std::pair{state::kManagedLocation, field::database::kManagedLocation}};

}  // namespace

Result<State> ReadThriftDatabase(const MetastoreApi& api, const std::string& name) {
  HM_ASSIGN(const Record database, api.Database(api.DatabaseNamed(name)));
  State state{{state::kExists, "true"}};
  for (const auto& [key, number] : kDatabasePlaces) state[key] = database[number].Text();
  return state;
}

Status WriteThriftDatabase(ThriftSession& session, const MetastoreApi& api, const std::string& name,
                           const Transition& change) {
  const DatabaseName own = api.DatabaseNamed(name);
  const Strings changed = change.Changed();
  HM_ASSIGN(Record database, api.Database(own));
  for (const auto& [key, number] : kDatabasePlaces) {
    if (Contains(changed, key)) database.Set(number, Record::OfText(change.to.at(key)));
  }
  return session.CallOnce([&](idl::MetastoreClient& client) { client.alter_database(own.OnTheWire(), database); });
}

}  // namespace hivemend
