#include "whatif/ddl/runner.h"

namespace hivemend {

std::string ScriptRunner::Setting(const std::string& key, std::string_view fallback) const {
  if (session.contains(key)) return Lower(Lookup(session, key));
  return Lower(
      site.Find({key}).transform([](const auto& found) { return found.value; }).value_or(std::string(fallback)));
}

}  // namespace hivemend
