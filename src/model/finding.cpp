#include "model/finding.h"

#include <array>
#include <utility>

namespace hivemend {

std::string_view NameOf(Severity severity) {
  return std::array{"note", "warning", "error"}.at(std::to_underlying(severity));
}

std::string_view NameOf(Effect effect) {
  return std::array{"nulls", "missing-rows", "extra-rows", "wrong-values", "fails"}.at(std::to_underlying(effect));
}

std::optional<Severity> SeverityNamed(std::string_view name) {
  for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
    if (NameOf(severity) == name) return severity;
  }
  return std::nullopt;
}

std::optional<Effect> EffectNamed(std::string_view name) {
  for (const Effect effect :
       {Effect::kNulls, Effect::kMissingRows, Effect::kExtraRows, Effect::kWrongValues, Effect::kFails}) {
    if (NameOf(effect) == name) return effect;
  }
  return std::nullopt;
}

Json WithPlace(Json json, const SourcePlace& place) {
  if (place.line > 0) json.Set("file", place.file).Set("line", place.line).Set("column", place.column);
  return json;
}

Json ToJson(const std::vector<Consumer>& consumers) {
  Json::Array list;
  for (const Consumer& each : consumers) {
    list.push_back(WithPlace(Json::Object{{"kind", each.kind},
                                          {"name", Json::StringOrNull(each.name)},
                                          {"engine", Json::StringOrNull(each.engine)},
                                          {"through", Json::StringOrNull(each.through)}},
                             each.place));
  }
  return list;
}

}  // namespace hivemend
