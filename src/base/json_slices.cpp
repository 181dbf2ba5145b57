#include "base/json_slices.h"

#include "base/json.h"

namespace hivemend {

std::string JsonScalarText(std::string_view json) {
  if (!json.starts_with('"')) return std::string(json);
  if (!json.contains('\\')) return std::string(json.substr(1, json.size() - 2));
  return Json::Parse(json).value_or(Json()).AsString();
}

std::vector<JsonSlice> SliceJson(std::string_view container) {
  std::vector<JsonSlice> slices;
  std::string key;
  std::size_t start = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < container.size(); ++at) {
    const char c = container[at];
    if (in_string || c == '"') {
      if (c == '\\') ++at;
      if (c == '"') in_string = !in_string;
    } else if (c == '{' || c == '[') {
      if (++depth == 1) start = at + 1;
    } else if (const bool closes = c == '}' || c == ']'; depth == 1 && (closes || c == ',' || c == ':')) {
      const std::string_view text = Trim(container.substr(start, at - start));
      start = at + 1;
      if (c == ':') key = JsonScalarText(text);
      if (c != ':' && !text.empty()) slices.push_back({key, text});
    } else if (closes) {
      --depth;
    }
  }
  return slices;
}

}  // namespace hivemend
