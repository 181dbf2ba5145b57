#pragma once

#include "catalog/thrift/metastore_api.h"
#include "model/state.h"

namespace hivemend {

/// See StateReader::ReadDatabase and CatalogWriter::WriteDatabase. A server's alter_function ignores resources, so
/// those are left out.
Result<State> ReadThriftDatabase(const MetastoreApi& api, const std::string& name);
Status WriteThriftDatabase(ThriftSession& session, const MetastoreApi& api, const std::string& name,
                           const Transition& change);

}  // namespace hivemend
