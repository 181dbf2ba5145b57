#include <fmt/format.h>

#include <algorithm>

#include "cli/options/usage.h"

namespace hivemend {
namespace {

constexpr std::string_view kManHead = R"(.TH HIVEMEND 1 "" "hivemend {}" "User Commands"
.nh
.ad l
.SH NAME
hivemend \- check and repair a Hive\-metastore warehouse
.SH SYNOPSIS
.B hivemend
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
{}
.PP
Start with \fBhivemend demo\fR. On a gateway host, \fBkinit\fR and \fBhivemend check\fR are enough.
Only \fBapply\fR, \fBundo\fR and \fBpurge\fR write to the warehouse, and only \fBpurge\fR deletes data.
.SH COMMANDS
)";

constexpr std::string_view kManTail = R"(.SH EXIT STATUS
.IP 0
Nothing at or above \fB\-\-fail\-on\fR.
.IP 1
Findings or differences; or something was declined, refused or stopped.
.IP 2
It could not run.
.IP 3
Something could not be checked.
.SH ENVIRONMENT
.TP
.BR HIVE_CONF_DIR ", " HADOOP_CONF_DIR ", " SPARK_CONF_DIR
Where the site's files are.
.TP
.B HIVEMEND_PASSWORD
The password of the metastore's database.
.TP
.BR KRB5_CONFIG ", " KRB5CCNAME ", " HADOOP_USER_NAME ", " NO_COLOR
As for other programs.
.SH FILES
.TP
.I ./hivemend.toml
Options, ignores and consumers.
.TP
.I ~/.local/state/hivemend
The journal, without which there is no undo, and the cache.
.SH SEE ALSO
The manual, in \fIshare/doc/hivemend\fR of the installation, and \fBhivemend rules\fR.
)";

std::string Roff(std::string_view text) {
  std::string escaped = ReplaceAll(text, "\\", "\\e");
  for (const auto& [plain, spelt] : {std::pair("-", "\\-"), {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"}})
    escaped = ReplaceAll(escaped, plain, spelt);
  return "\\&" + escaped;
}

std::string ManEntry(const Usage::Option& option) {
  const bool shows_value = !option.value.empty() && option.names.at(0).starts_with('-');
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}.\n", Roff(Join(option.names, ", ")),
                     shows_value ? " \\fI" + Roff(option.value) + "\\fR" : "", Roff(option.about));
}

std::string Synopsis(const Usage& usage) {
  std::string line = "hivemend " + usage.name;
  for (const Usage::Option& operand : usage.operands)
    line += " " + (operand.is_required ? operand.names[0] : "[" + operand.names[0] + "]");
  for (const Usage::Option& option : usage.options) {
    if (option.is_required) line += fmt::format(" {} {}", option.names[0], option.value);
  }
  return line;
}

}  // namespace

std::string ManPage(const std::vector<Usage>& usages) {
  constexpr std::ptrdiff_t kCommonFrom = 5;
  Strings entries;
  for (const Usage& usage : usages) std::ranges::transform(usage.options, std::back_inserter(entries), ManEntry);
  std::string page = fmt::format(kManHead, HIVEMEND_VERSION, Roff(usages.at(0).about));
  Strings common;
  for (const Usage& usage : usages) {
    if (!usage.commands.empty()) continue;
    page += fmt::format(".SS {}\n{}.\n", Roff(Synopsis(usage)), Roff(usage.about));
    for (const Usage::Option& operand : usage.operands) page += ManEntry(operand);
    Strings shared;
    for (const Usage::Option& option : usage.options) {
      const std::string entry = ManEntry(option);
      if (std::ranges::count(entries, entry) < kCommonFrom) {
        page += entry;
      } else {
        AddOnce(common, entry);
        shared.push_back(option.names.back());
      }
    }
    page += fmt::format(".PP\nOf the common options: {}.\n", Roff(Join(shared, ", ")));
  }
  return fmt::format("{}.SH COMMON OPTIONS\n{}{}", page, Join(common, ""), kManTail);
}

}  // namespace hivemend
