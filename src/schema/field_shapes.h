#pragma once

#include <span>

#include "model/file_format.h"

namespace hivemend {

// A letter for each field of some lines. It is cheap enough for every file, and tells which are unlike the rest.

namespace field_shape {
inline constexpr char kUnclear = '?';
inline constexpr char kWhole = 'n';
inline constexpr char kFraction = 'f';
inline constexpr char kTime = 't';
inline constexpr char kWords = 'w';  ///< No digit, in any script.
inline constexpr char kCode = 'c';
}  // namespace field_shape

/// kUnclear for an empty field, and for the usual spellings of NULL.
char ShapeOfField(std::string_view field, const TextOptions& options);
/// The shape that all values of each field have, or kUnclear.
std::string FieldShapes(std::span<const Strings> lines, std::size_t fields, const TextOptions& options);
bool IsNumberOrTime(char shape);
/// If no field clearly differs, fills in what `known` had unclear and says true.
bool MergeShapes(std::string& known, std::string_view more);

}  // namespace hivemend
