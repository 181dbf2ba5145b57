#include "types/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.h"

namespace hivemend {
namespace {

std::string_view NameOf(Kind kind) {
  constexpr std::array kNames{"boolean",  "tinyint",  "smallint", "int",       "bigint",
                              "float",    "double",   "decimal",  "string",    "varchar",
                              "char",     "binary",   "date",     "timestamp", "timestamp with local time zone",
                              "interval", "void",     "other",    "array",     "map",
                              "struct",   "uniontype"};
  return kNames.at(std::to_underlying(kind));
}

std::string QuotedIfNeeded(const std::string& name) {
  if (!name.empty() && std::ranges::all_of(name, IsWordCharacter)) return name;
  return '`' + ReplaceAll(name, "`", "``") + '`';
}

int WholeDigits(const Type& type) {
  switch (type.kind) {
    case Kind::kTinyint: return 3;
    case Kind::kSmallint: return 5;
    case Kind::kInt: return 10;
    case Kind::kBigint: return 19;
    default: return type.precision - type.scale;
  }
}

}  // namespace

Type Type::Of(Kind kind, int precision, int scale) { return {.kind = kind, .precision = precision, .scale = scale}; }

Type Type::ArrayOf(Type element) { return {.kind = Kind::kArray, .children = {{"element", std::move(element)}}}; }

Type Type::MapOf(Type key, Type value) {
  return {.kind = Kind::kMap, .children = {{"key", std::move(key)}, {"value", std::move(value)}}};
}

Type Type::StructOf(Fields fields) { return {.kind = Kind::kStruct, .children = std::move(fields)}; }

std::string ToString(const Type& type) {
  if (!type.spelling.empty()) return type.spelling;
  const std::string_view name = NameOf(type.kind);
  if (type.kind == Kind::kDecimal) return fmt::format("{}({},{})", name, type.precision, type.scale);
  if (type.kind == Kind::kVarchar || type.kind == Kind::kChar) return fmt::format("{}({})", name, type.precision);
  if (!type.IsNested()) return std::string(name);
  Strings parts;
  for (const Field& child : type.children) {
    parts.push_back((type.kind == Kind::kStruct ? QuotedIfNeeded(child.name) + ":" : "") + ToString(child.type));
  }
  return fmt::format("{}<{}>", name, Join(parts, ","));
}

std::string ToString(const Fields& fields) {
  Strings parts;
  for (const Field& field : fields) parts.push_back(field.name + " " + ToString(field.type));
  return Join(parts, ", ");
}

Strings NamesOf(const Fields& fields) {
  Strings names;
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

bool SameType(const Type& a, const Type& b) {
  return a.kind == b.kind && a.precision == b.precision && a.scale == b.scale && a.spelling == b.spelling &&
         SameFields(a.children, b.children);
}

bool SameFields(const Fields& a, const Fields& b) {
  return std::ranges::equal(a, b, [](const Field& left, const Field& right) {
    return EqualsIgnoringCase(left.name, right.name) && SameType(left.type, right.type);
  });
}

bool Widens(const Type& from, const Type& to) {
  if (SameType(from, to) || from.kind == Kind::kVoid) return true;
  if (from.IsInteger() && to.IsInteger()) return from.kind < to.kind;
  if (from.IsInteger() && to.IsFloating()) return from.kind < (to.kind == Kind::kFloat ? Kind::kInt : Kind::kBigint);
  if ((from.IsInteger() || from.kind == Kind::kDecimal) && to.kind == Kind::kDecimal) {
    return to.scale >= from.scale && WholeDigits(to) >= WholeDigits(from);
  }
  if (from.IsText() && to.IsText()) {
    return to.kind == Kind::kString || (from.kind != Kind::kString && to.precision >= from.precision);
  }
  return (from.kind == Kind::kFloat && to.kind == Kind::kDouble) || (from.IsTimestamp() && to.IsTimestamp());
}

std::optional<std::size_t> FindField(const Fields& fields, std::string_view name) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (EqualsIgnoringCase(fields[i].name, name)) return i;
  }
  return std::nullopt;
}

std::string TopLevelName(std::string_view path) { return std::string(path.substr(0, path.find_first_of(".["))); }

std::string ChildPath(std::string_view parent_path, Kind parent, std::string_view child_name) {
  if (parent_path.empty()) return std::string(child_name);
  if (parent == Kind::kStruct) return fmt::format("{}.{}", parent_path, child_name);
  return fmt::format("{}[{}]", parent_path, parent == Kind::kArray ? "" : child_name);
}

bool MayHaveTwins(const Fields& fields) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(fields.size());
  for (const Field& field : fields) hashes.push_back(Hash(Lower(field.name)));
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) != hashes.end();
}

}  // namespace hivemend
