#include "sql/host/embedded_sql.h"

#include <algorithm>

#include "sql/host/host_state.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxProgramBytes = std::size_t{4} << 20;

}  // namespace

std::optional<HostLanguage> HostLanguageOf(std::string_view file_name, std::string_view start) {
  const std::string name = Lower(file_name.substr(file_name.rfind('/') + 1));
  const std::string ending = name.contains('.') ? name.substr(name.rfind('.')) : "";
  const std::string_view first_line =
      ending.empty() && start.starts_with("#!") ? start.substr(0, start.find('\n')) : "";
  if (ending == ".py" || first_line.contains("python")) return HostLanguage::kPython;
  if (Contains({".sh", ".bash", ".ksh"}, ending) || first_line.contains("sh")) return HostLanguage::kShell;
  return ending == ".scala" ? std::optional(HostLanguage::kScala) : std::nullopt;
}

bool MayHoldSql(std::string_view program) {
  const std::string lower = Lower(program);
  return lower.contains("sql") || lower.contains("hive") || lower.contains("beeline") ||
         !WritingStatementsIn(lower).empty();
}

HostReading FindEmbeddedSql(HostLanguage language, std::string_view program) {
  HostFindings found;
  if (program.size() <= kMaxProgramBytes && MayHoldSql(program)) {
    const MappedText source(program);
    language == HostLanguage::kShell ? ReadShell(source, found) : ReadProgram(language, source, found);
  }
  return std::move(found).Finish(program);
}

}  // namespace hivemend
