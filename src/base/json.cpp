#include "base/json.h"

#include <nlohmann/json.hpp>

namespace hivemend {
namespace {

using Library = nlohmann::ordered_json;

Result<Json> FromLibrary(const Library& value, int depth) {
  if (depth > Json::kMaxDepth) return Unsupported("JSON nested deeper than {} levels", Json::kMaxDepth);
  if (value.is_boolean()) return Json(value.get<bool>());
  if (value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX) return Json(value.get<double>());
  if (value.is_number_integer()) return Json(value.get<std::int64_t>());
  if (value.is_number()) return Json(value.get<double>());
  if (value.is_string()) return Json(value.get<std::string>());
  if (value.is_array()) {
    Json::Array items;
    for (const Library& item : value) {
      HM_ASSIGN(items.emplace_back(), FromLibrary(item, depth + 1));
    }
    return Json(std::move(items));
  }
  if (!value.is_object()) return Json();
  Json::Object members;
  for (const auto& [key, member] : value.items()) {
    HM_ASSIGN(members.emplace_back(key, Json()).second, FromLibrary(member, depth + 1));
  }
  return Json(std::move(members));
}

Library ToLibrary(const Json& value) {
  if (value.IsBool()) return value.AsBool();
  if (value.IsInteger()) return value.AsInteger();
  if (value.IsDouble()) return value.AsDouble();
  if (value.IsString()) return value.AsString();
  if (value.IsNull()) return nullptr;
  Library container = value.IsArray() ? Library::array() : Library::object();
  for (const Json& item : value.Items()) container.push_back(ToLibrary(item));
  for (const auto& [key, member] : value.Members()) container[key] = ToLibrary(member);
  return container;
}

template <typename T, typename Variant>
const T& GetOrEmpty(const Variant& variant) {
  static const T empty{};
  const T* value = std::get_if<T>(&variant);
  return value != nullptr ? *value : empty;
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(const Strings& values) : value_(Array(values.begin(), values.end())) {}
Json::Json(Array values) : value_(std::move(values)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Result<Json> Json::Parse(std::string_view text) {
  try {
    return FromLibrary(Library::parse(text), 0);
  } catch (const Library::parse_error& error) {
    // The library's message quotes the input, which may be cell values.
    return Invalid("not JSON at byte {}", error.byte);
  } catch (const Library::out_of_range&) {
    return Invalid("JSON with a number out of range");
  }
}

Json Json::StringOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

std::string Json::Dump(int indent) const {
  return ToLibrary(*this).dump(indent, ' ', false, Library::error_handler_t::replace);
}

std::string Json::DumpAscii() const { return ToLibrary(*this).dump(-1, ' ', true, Library::error_handler_t::replace); }

bool Json::AsBool() const { return GetOrEmpty<bool>(value_); }
std::int64_t Json::AsInteger() const { return GetOrEmpty<std::int64_t>(value_); }
double Json::AsDouble() const { return IsInteger() ? static_cast<double>(AsInteger()) : GetOrEmpty<double>(value_); }
const std::string& Json::AsString() const { return GetOrEmpty<std::string>(value_); }
const Json::Array& Json::Items() const { return GetOrEmpty<Array>(value_); }
const Json::Object& Json::Members() const { return GetOrEmpty<Object>(value_); }

Strings Json::AsStrings() const {
  Strings strings;
  for (const Json& item : Items()) strings.push_back(item.AsString());
  return strings;
}

const Json* Json::Find(std::string_view key) const {
  for (const auto& [name, member] : Members()) {
    if (name == key) return &member;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json null;
  const Json* member = Find(key);
  return member != nullptr ? *member : null;
}

Json& Json::Set(std::string_view key, Json value) {
  if (!IsObject()) value_ = Object();
  std::get<Object>(value_).emplace_back(key, std::move(value));
  return *this;
}

}  // namespace hivemend
