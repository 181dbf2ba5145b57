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

}  // namespace hivemend
