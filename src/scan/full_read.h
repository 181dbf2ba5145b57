#pragma once

#include <functional>

#include "scan/table_scan.h"

namespace hivemend {

/// Calls `read` for each of so many files, side by side and under the progress bar. A trial reads none.
void ForEachFileReadWhole(const ScanContext& context, std::size_t files, const std::function<void(std::size_t)>& read);

/// Every row of a file as it is stored, less its header and footer lines. It ends at the first that `visit` refuses,
/// and the error names the file and the row.
Status ReadEveryRow(const Resolver& resolver, const std::string& location, const FileFormat& format,
                    const FileTraits& traits, const std::function<Status(const Values&)>& visit);

}  // namespace hivemend
