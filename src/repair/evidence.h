#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace hivemend {

/// How good the evidence for a fact is, from worst to best. docs/safety.md says what earns each.
enum class Grade : std::uint8_t {
  kSuspected,  ///< A sample, a score, a majority or the time of some ALTER. No step may rest on it.
  kStated,     ///< An option, for one named table.
  kProved,     ///< Names or statistics in the files, or a read of every row concerned.
};

/// Why a step is safe. A planner that leaves it out has its step refused.
struct Evidence {
  Grade grade = Grade::kSuspected;
  std::string why;
};

inline Evidence Proved(std::string why) { return {Grade::kProved, std::move(why)}; }
inline Evidence Stated(std::string why) { return {Grade::kStated, std::move(why)}; }

constexpr std::string_view NameOf(Grade grade) {
  return grade == Grade::kProved ? "proved" : grade == Grade::kStated ? "stated" : "suspected";
}

/// What follows a step's reason where it is printed.
constexpr const char* GradeWords(Grade grade) {
  return grade == Grade::kProved ? " (proved)" : grade == Grade::kStated ? " (as you stated)" : "";
}

}  // namespace hivemend
