#include "schema/field_shapes.h"

#include <algorithm>

namespace hivemend {
namespace {

bool SpellsNull(std::string_view field) {
  constexpr std::array kSpellings{"null", "nan", "none", "n/a", "na", "-", "unknown"};
  return std::ranges::any_of(kSpellings, [&](std::string_view each) { return EqualsIgnoringCase(field, each); });
}

char CommonShape(char a, char b) {
  const auto is_number = [](char shape) { return shape == field_shape::kWhole || shape == field_shape::kFraction; };
  if (a == b) return a;
  return is_number(a) && is_number(b) ? field_shape::kFraction : field_shape::kUnclear;
}

}  // namespace

char ShapeOfField(std::string_view field, const TextOptions& options) {
  if (field.empty() || field == options.null_text || SpellsNull(field)) return field_shape::kUnclear;
  if (std::ranges::none_of(field, IsDigit)) return field_shape::kWords;
  if (field.size() >= 8 && AllDigits(field.substr(0, 4)) && (field[4] == '-' || field[4] == '/') && IsDigit(field[5]) &&
      (field[6] == field[4] || field[7] == field[4]))
    return field_shape::kTime;
  if (field[0] == '-') field.remove_prefix(1);
  if (field.find_first_not_of("0123456789.") != std::string_view::npos) return field_shape::kCode;
  const auto points = std::ranges::count(field, '.');
  return points == 0 ? field_shape::kWhole : points == 1 ? field_shape::kFraction : field_shape::kCode;
}

std::string FieldShapes(std::span<const Strings> lines, std::size_t fields, const TextOptions& options) {
  std::string shapes(fields, '\0');
  for (const Strings& line : lines) {
    for (std::size_t i = 0; line.size() == fields && i < fields; ++i) {
      const char shape = ShapeOfField(line[i], options);
      if (shape != field_shape::kUnclear) shapes[i] = shapes[i] == '\0' ? shape : CommonShape(shapes[i], shape);
    }
  }
  std::ranges::replace(shapes, '\0', field_shape::kUnclear);
  return shapes;
}

bool IsNumberOrTime(char shape) {
  return shape == field_shape::kWhole || shape == field_shape::kFraction || shape == field_shape::kTime;
}

bool MergeShapes(std::string& known, std::string_view more) {
  const auto agree = [](char a, char b) { return a == b || a == field_shape::kUnclear || b == field_shape::kUnclear; };
  if (!std::ranges::equal(known, more, agree)) return false;
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = known[i] == field_shape::kUnclear ? more[i] : known[i];
  return true;
}

}  // namespace hivemend
