#include "cli/output.h"

#include <unistd.h>

#include "cli/terminal.h"
#include "host/environment.h"

namespace hivemend {

bool Output::Wants(const std::string& name) const {
  return format == name || (format.empty() && path.ends_with("." + name));
}

Status Output::Write(std::string_view text) const { return WriteOutput(path, text, readers); }

Status Output::Emit(const std::function<Json()>& as_json, const std::function<void(Page&)>& as_text) const {
  if (Wants("json")) return Write(as_json().Dump(1) + "\n");
  Page page(path.empty() && IsTerminal(STDOUT_FILENO) && Environment("NO_COLOR").empty());
  as_text(page);
  return Write(page.text());
}

}  // namespace hivemend
