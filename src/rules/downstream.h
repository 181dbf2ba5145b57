#pragma once

#include <functional>

#include "rules/registry.h"
#include "sql/lineage.h"
#include "sql/result_shape.h"

namespace hivemend {

/// Gives a warning or an error its table's consumers. With `already_copied`, it also gets the tables that scripts
/// have filled from its misread columns.
void AddDownstream(Finding& finding, const Lineage& lineage, bool already_copied);

/// The tables that one is filled from by a star or through views, at any remove.
Strings StarSourcesOf(const Strings& tables, const Lineage& lineage);

/// Findings on tables whose own metadata is clean: a star has copied a shift into them, or a script fills them in
/// the wrong order. `upstream` must have been through AddDownstream.
Findings InheritedFindings(const Rules& rules, const Findings& upstream, const Lineage& lineage,
                           const TableLookup& tables, const std::function<bool(const std::string&)>& wanted);

}  // namespace hivemend
