#pragma once

#include "model/facts.h"
#include "scan/unchecked_list.h"
#include "scan/warehouse.h"

namespace hivemend {

/// As CatalogReader::ReadPartitions, and for a projected table also the directories that its projection leads to. Each
/// partition's storage then says which engines find it. A directory that could not be listed goes to `unchecked`.
Status ReadFoundPartitions(const Warehouse& warehouse, const Table& table, ProjectionFacts& facts,
                           UncheckedList& unchecked, const CatalogReader::PartitionVisitor& visit);

/// The same, where a part is of no use.
Status ReadFoundPartitions(const Warehouse& warehouse, const Table& table,
                           const CatalogReader::PartitionVisitor& visit);

}  // namespace hivemend
