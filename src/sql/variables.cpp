#include "sql/variables.h"

#include <algorithm>

#include "base/wording.h"
#include "sql/lexer.h"

namespace hivemend {
namespace {

std::string WithoutNamespace(std::string_view name) {
  for (const std::string_view prefix : {"hivevar:", "hiveconf:", "env:", "system:", "spark:", "var:"}) {
    if (EqualsIgnoringCase(name.substr(0, prefix.size()), prefix)) return std::string(name.substr(prefix.size()));
  }
  return std::string(name);
}

}  // namespace

std::string VariableName(std::string_view placeholder) {
  const std::size_t closing = placeholder.starts_with('$') ? 1 : 2;
  return WithoutNamespace(Trim(placeholder.substr(2, placeholder.size() - 2 - closing)));
}

std::string NeedsValue(std::string_view placeholder) {
  return fmt::format("{} has no value; give --var {}", placeholder, ShellQuoted(VariableName(placeholder) + "=VALUE"));
}

Variables::Variables(const Parameters& given) {
  for (const auto& [name, value] : given) given_[WithoutNamespace(name)] = value;
}

void Variables::Set(std::string_view name, std::string_view value) { set_[WithoutNamespace(name)] = value; }

const std::string* Variables::Find(std::string_view placeholder) const {
  const std::string name = VariableName(placeholder);
  const std::string bare = name.starts_with("params.") ? name.substr(name.find('.') + 1) : name;  // Airflow's.
  for (const Parameters* values : {&given_, &set_}) {
    for (const std::string* key : {&name, &bare}) {
      if (const auto found = values->find(*key); found != values->end()) return &found->second;
    }
  }
  return nullptr;
}

std::optional<MappedText> Variables::Expand(std::string_view text) const {
  MappedText out;
  std::size_t copied = 0;
  for (std::string_view placeholder = FindPlaceholder(text); !placeholder.empty();) {
    const auto begin = static_cast<std::size_t>(placeholder.data() - text.data());
    const std::size_t end = begin + placeholder.size();
    const std::string* value = Find(placeholder);
    if (value != nullptr && out.text().size() + value->size() <= copied + kMaxGrowth) {
      out.Copy(text, {copied, begin});
      out.Replace({begin, end}, *value);
      copied = end;
    }
    placeholder = FindPlaceholder(text.substr(end));
  }
  if (copied == 0) return std::nullopt;
  out.Copy(text, {copied, text.size()});
  return out;
}

bool HasVariableBeyondValues(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("--")) {
      at = std::min(text.find('\n', at), text.size());
    } else if (rest[0] == '\'' || rest[0] == '"') {
      for (++at; at < text.size() && text[at] != rest[0]; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (rest.starts_with("${") || rest.starts_with("{{")) {
      const std::size_t last = text.substr(0, at).find_last_not_of(" \t\r\n");
      if (last == std::string_view::npos || !std::string_view("=<>").contains(text[last])) return true;
      ++at;
    }
  }
  return false;
}

}  // namespace hivemend
