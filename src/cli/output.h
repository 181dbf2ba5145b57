#pragma once

#include <functional>

#include "cli/arguments.h"
#include "report/page.h"

namespace hivemend {

bool WantsFormat(const Arguments& arguments, const std::string& format);

/// Writes a command's result where and how the arguments say. Only a terminal gets colour.
Status Emit(const Arguments& arguments, const std::function<Json()>& as_json,
            const std::function<void(Page&)>& as_text);

/// Writes to standard error. If nobody is there any more, the work goes on.
void Notify(std::string_view text);
/// The same for one line after the program's name, with any control characters spelt out.
void Complain(std::string_view message);

/// Whether a descriptor is a terminal that can take control sequences.
bool IsTerminal(int descriptor);

/// To -o, or else standard output. A file that may hold cells, statistics or parameters is its owner's alone.
Status WriteResult(const Arguments& arguments, std::string_view text);

}  // namespace hivemend
