#include "cli/output.h"

#include <unistd.h>

#include "base/environment.h"
#include "base/output_file.h"

namespace hivemend {
bool IsTerminal(int descriptor) { return isatty(descriptor) == 1 && Environment("TERM") != "dumb"; }

bool WantsJson(const Arguments& arguments) {
  return arguments.format == "json" || (arguments.format.empty() && arguments.output.ends_with(".json"));
}

Status Emit(const Arguments& arguments, const std::function<Json()>& as_json,
            const std::function<void(Page&)>& as_text) {
  if (WantsJson(arguments)) return WriteOutput(arguments.output, as_json().Dump(1) + "\n");
  Page page(arguments.output.empty() && IsTerminal(STDOUT_FILENO) && Environment("NO_COLOR").empty());
  as_text(page);
  return WriteOutput(arguments.output, page.text());
}

}  // namespace hivemend
