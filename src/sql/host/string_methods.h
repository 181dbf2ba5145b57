#pragma once

#include "sql/host/host_state.h"

namespace hivemend {

// What Python and Scala do to strings, as far as SQL is built with it.

struct CallArguments {
  struct Argument {
    HostString value;
    std::string name;  ///< For its placeholder.
  };

  std::vector<Argument> positional;
  std::map<std::string, Argument> named;

  HostString Find(const std::string& keyword, std::size_t position) const {
    if (named.contains(keyword)) return named.at(keyword).value;
    return position < positional.size() ? positional[position].value : nullptr;
  }
};

/// Appends a literal's text. `doubled` are the characters that it writes twice.
void AppendLiteral(MappedText& out, const MappedText& program, TextRange range, bool has_escapes,
                   std::string_view doubled);

/// str.format. A field that is not given is looked up among `variables`, as with **locals().
MappedText FormatBraces(const MappedText& text, const CallArguments& arguments, const HostVariables& variables);
/// Python's % and Scala's format.
MappedText FormatPercents(const MappedText& text, const CallArguments& arguments);
MappedText Replaced(const MappedText& text, const std::string& old, const CallArguments::Argument& replacement);
MappedText WithoutMargin(const MappedText& text);

}  // namespace hivemend
