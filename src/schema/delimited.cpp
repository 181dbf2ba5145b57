#include "schema/delimited.h"

namespace hivemend {

std::vector<std::string_view> SplitDelimited(std::string_view text, std::string_view delimiter,
                                             std::optional<char> escape) {
  std::vector<std::string_view> fields;
  SplitDelimited(text, delimiter, escape, fields);
  return fields;
}

void SplitDelimited(std::string_view text, std::string_view delimiter, std::optional<char> escape,
                    std::vector<std::string_view>& fields) {
  fields.clear();
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == delimiter[0] && text.substr(at).starts_with(delimiter)) {
      fields.push_back(text.substr(start, at - start));
      start = at + delimiter.size();
      at = start - 1;
    } else if (text[at] == escape) {
      ++at;
    }
  }
  fields.push_back(text.substr(start));
}

std::string Unescape(std::string_view field, std::optional<char> escape, bool line_breaks) {
  std::string plain;
  for (std::size_t at = 0; at < field.size(); ++at) {
    const bool escaped = field[at] == escape && at + 1 < field.size();
    const char c = field[escaped ? ++at : at];
    plain += escaped && line_breaks && (c == 'n' || c == 'r') ? (c == 'n' ? '\n' : '\r') : c;
  }
  return plain;
}

Strings SplitCsv(std::string_view line, const TextOptions& options, std::vector<std::string_view>* stored) {
  const char separator = options.field_delimiter[0];
  Strings fields(1);
  std::vector<std::string_view> as_stored{line};
  bool quoted = false;
  bool in_field = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const std::optional<char> next = at + 1 < line.size() ? std::optional(line[at + 1]) : std::nullopt;
    const bool inside = quoted || in_field;
    std::string& field = fields.back();
    if (c == options.escape) {
      if (inside && (next == options.quote || next == options.escape)) field += line[++at];
    } else if (c == options.quote) {
      if (inside && next == options.quote) {
        field += line[++at];
      } else {
        // A quote in the middle of a field is kept, though it still opens or closes a quotation.
        if (at > 2 && line[at - 1] != separator && next && next != separator) {
          const bool only_blanks = !field.empty() && Trim(field).empty();
          field += c;
          if (only_blanks) field.clear();
        }
        quoted = !quoted;
      }
      in_field = !in_field;
    } else if (c == separator && !quoted) {
      fields.emplace_back();
      as_stored.back().remove_suffix(line.size() - at);
      as_stored.push_back(line.substr(at + 1));
      in_field = false;
    } else {
      field += c;
      in_field = true;
    }
  }
  if (stored != nullptr) *stored = std::move(as_stored);
  if (quoted) fields.pop_back();
  return fields;
}

}  // namespace hivemend
