#include "sql/host/string_methods.h"

#include <fmt/format.h>

namespace hivemend {
namespace {

constexpr std::size_t kMaxFormatted = std::size_t{2} << 20;

/// Replaces each part that `take` knows. It gets the offset of a `mark`, appends, and gives the part's length or 0.
MappedText Rewritten(const MappedText& text, std::string_view marks,
                     const std::function<std::size_t(std::size_t, MappedText&)>& take) {
  MappedText out;
  std::size_t copied = 0;
  for (std::size_t at = text.text().find_first_of(marks); at != std::string::npos && out.Weight() < kMaxFormatted;
       at = text.text().find_first_of(marks, std::max(at + 1, copied))) {
    out.Append(text, {copied, at});
    copied = at + take(at, out);
  }
  out.Append(text, {copied, text.text().size()});
  return out;
}

void AppendField(MappedText& out, const CallArguments& arguments, const std::string& key, std::size_t& next,
                 CallArguments::Argument fallback, TextRange source) {
  const std::size_t position = key.empty() ? next++ : static_cast<std::size_t>(ParseInteger(key).value_or(-1));
  if (position < arguments.positional.size()) fallback = arguments.positional[position];
  if (arguments.named.contains(key)) fallback = {arguments.named.at(key).value, key};
  AppendValue(out, fallback.value, fallback.name.empty() ? fmt::to_string(position) : fallback.name, source);
}

}  // namespace

void AppendLiteral(MappedText& out, const MappedText& program, TextRange range, bool has_escapes,
                   std::string_view doubled) {
  const std::string& text = program.text();
  for (std::size_t at = range.begin; at + 1 < range.end; ++at) {
    constexpr std::string_view kEscaped = "ntr\\'\"\n";
    const std::size_t known = has_escapes && text[at] == '\\' ? kEscaped.find(text[at + 1]) : std::string_view::npos;
    if (known == std::string_view::npos && (text[at] != text[at + 1] || !doubled.contains(text[at]))) continue;
    out.Append(program, {range.begin, at});
    const std::string_view meaning = known == std::string_view::npos ? std::string_view(text).substr(at, 1)
                                                                     : std::string_view("\n\t\r\\'\"").substr(known, 1);
    out.Replace(program.ToSource({at, at + 2}), meaning);
    range.begin = ++at + 1;
  }
  out.Append(program, range);
}

MappedText FormatBraces(const MappedText& text, const CallArguments& arguments, const HostVariables& variables) {
  std::size_t next = 0;
  return Rewritten(text, "{}", [&](std::size_t at, MappedText& out) -> std::size_t {
    const std::string_view rest = std::string_view(text.text()).substr(at, 200);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      out.Append(text, {at, at + 1});
      return 2;
    }
    const std::size_t end = rest.find('}');
    const bool is_placeholder = at > 0 && text.text()[at - 1] == '$' && text.IsReplaced({at, at + 1});
    if (end == 0 || end == std::string_view::npos || is_placeholder) return 0;
    const std::string key(rest.substr(1, rest.find_first_of("!:}") - 1));
    AppendField(out, arguments, key, next, {variables.Find(key), key}, text.ToSource({at, at + end + 1}));
    return end + 1;
  });
}

MappedText FormatPercents(const MappedText& text, const CallArguments& arguments) {
  std::size_t next = 0;
  return Rewritten(text, "%", [&](std::size_t at, MappedText& out) -> std::size_t {
    const std::string_view rest = std::string_view(text.text()).substr(at, 200);
    if (rest.starts_with("%%")) return out.Append(text, {at, at + 1}), 2;
    const std::size_t close = rest.starts_with("%(") ? rest.find(')') : 0;
    const std::size_t end = close == std::string_view::npos ? close : rest.find_first_not_of("0123456789.-", close + 1);
    if (end == std::string_view::npos || !std::string_view("sdifr").contains(rest[end])) return 0;
    const std::string key(close == 0 ? "" : rest.substr(2, close - 2));
    AppendField(out, arguments, key, next, {nullptr, key}, text.ToSource({at, at + end + 1}));
    return end + 1;
  });
}

MappedText Replaced(const MappedText& text, const std::string& old, const CallArguments::Argument& replacement) {
  return Rewritten(text, old.substr(0, 1), [&](std::size_t at, MappedText& out) -> std::size_t {
    if (text.text().compare(at, old.size(), old) != 0) return 0;
    AppendValue(out, replacement.value, replacement.name, text.ToSource({at, at + old.size()}));
    return old.size();
  });
}

MappedText WithoutMargin(const MappedText& text) {
  return Rewritten(text, "|", [&](std::size_t at, MappedText&) -> std::size_t {
    const std::size_t before = at == 0 ? std::string::npos : text.text().find_last_not_of(" \t", at - 1);
    return before == std::string::npos || text.text()[before] == '\n' ? 1 : 0;
  });
}

}  // namespace hivemend
