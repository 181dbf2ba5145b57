#pragma once

#include "model/finding.h"

namespace hivemend {

/// A property of the table that would end a finding, kept in its evidence. `plan repair` proves it before it sets it.
struct Cure {
  static constexpr const char* kSerdeClass = "serde";  ///< As a key, it stands for the serde itself.

  std::string key;
  std::string value;

  void AddTo(Finding& finding) const { finding.evidence.Set("cure", key + "=" + value); }

  /// With no key if the finding has none.
  static Cure Of(const Finding& finding) {
    const std::string& text = finding.evidence["cure"].AsString();
    const std::size_t equals = text.find('=');
    return equals == std::string::npos ? Cure() : Cure{text.substr(0, equals), text.substr(equals + 1)};
  }
};

}  // namespace hivemend
