#pragma once

#include "rules/table_case.h"

namespace hivemend {

/// Adds the recorded changes of columns that these symptoms rest on, if they do, and the files that fall in between.
void AddHistoryEvidence(const TableCase& subject, const Symptoms& symptoms, Finding& finding);

/// Those whose files may be in either of two orders, and whose values do not tell.
std::vector<const Layout*> LayoutsBetweenOrders(const TableCase& subject);

/// "between 2024-05-20 01:00:00 and 2024-05-21 01:00:00 UTC: moved a and b", for each change from an era on.
Strings ChangesSince(const ColumnHistory& history, std::size_t era);

}  // namespace hivemend
