#pragma once

#include "catalog/metastore_source.h"
#include "model/difference.h"

namespace hivemend {

using ChangeJudge = std::function<std::vector<Finding>(const TableVersions&)>;

/// What differs between two metastores, ids and server timestamps aside. `wants` chooses tables by their full names.
Result<Differences> CompareCatalogs(const MetastoreSource& before, const MetastoreSource& after, const Access& access,
                                    const std::function<bool(const std::string&)>& wants, const ChangeJudge& judge);

}  // namespace hivemend
