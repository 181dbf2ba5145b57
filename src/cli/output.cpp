#include "cli/output.h"

#include <unistd.h>

#include <cstdio>

#include "base/environment.h"
#include "base/output_file.h"
#include "base/unicode.h"

namespace hivemend {

void Notify(std::string_view text) { std::fwrite(text.begin(), 1, text.size(), stderr); }

void Complain(std::string_view message) { Notify("hivemend: " + Printable(message) + "\n"); }

bool IsTerminal(int descriptor) { return isatty(descriptor) == 1 && Environment("TERM") != "dumb"; }

bool WantsFormat(const Arguments& arguments, const std::string& format) {
  return arguments.format == format || (arguments.format.empty() && arguments.output.ends_with("." + format));
}

Status WriteResult(const Arguments& arguments, std::string_view text) {
  const bool is_findings = Contains({"check", "merge", "preview", "demo", "rules", "engines"}, arguments.command);
  const bool is_public = is_findings && !arguments.samples && !arguments.show_tables;
  return WriteOutput(arguments.output, text, is_public ? Readers::kAsUsual : Readers::kOwner);
}

Status Emit(const Arguments& arguments, const std::function<Json()>& as_json,
            const std::function<void(Page&)>& as_text) {
  if (WantsFormat(arguments, "json")) return WriteResult(arguments, as_json().Dump(1) + "\n");
  Page page(arguments.output.empty() && IsTerminal(STDOUT_FILENO) && Environment("NO_COLOR").empty());
  as_text(page);
  return WriteResult(arguments, page.text());
}

}  // namespace hivemend
