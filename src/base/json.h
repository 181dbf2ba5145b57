#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace hivemend {

/// A JSON value whose objects keep their order. It keeps the JSON library's headers out of every other file.
/// Reading a member or a type that is not there gives an empty value, never a failure.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;
  static constexpr int kMaxDepth = 400;

  Json();
  Json(bool value);
  template <std::integral Integer>
  Json(Integer value) : value_(static_cast<std::int64_t>(value)) {}
  Json(double value);
  Json(std::string value);
  Json(std::string_view value);
  Json(const char* value);
  Json(const Strings& values);
  Json(Array values);
  Json(Object members);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  static Result<Json> Parse(std::string_view text);
  /// It fails as kUnsupported as soon as it meets more values, at any depth.
  static Result<Json> ParseAtMost(std::string_view text, std::size_t values);
  /// Null for empty text.
  static Json StringOrNull(std::string_view text);
  /// Bytes that are not UTF-8 come out as U+FFFD. A negative indent gives one line.
  std::string Dump(int indent = -1) const;
  /// One line, with escapes for all but printable ASCII.
  std::string DumpAscii() const;
  /// One line, in which a parsed number keeps its digits. A double has 17, and a decimal column up to 38.
  std::string DumpExactly() const;

  bool IsNull() const { return std::holds_alternative<std::monostate>(value_); }
  bool IsBool() const { return std::holds_alternative<bool>(value_); }
  bool IsInteger() const { return std::holds_alternative<std::int64_t>(value_); }
  bool IsDouble() const { return std::holds_alternative<Fraction>(value_); }
  bool IsString() const { return std::holds_alternative<std::string>(value_); }
  bool IsArray() const { return std::holds_alternative<Array>(value_); }
  bool IsObject() const { return std::holds_alternative<Object>(value_); }

  bool AsBool() const;
  std::int64_t AsInteger() const;
  double AsDouble() const;
  const std::string& AsString() const;
  const Array& Items() const;
  const Object& Members() const;
  Strings AsStrings() const;

  const Json* Find(std::string_view key) const;
  const Json& operator[](std::string_view key) const;
  /// Appends a member, making this an object if it is not one.
  Json& Set(std::string_view key, Json value);
  /// Into an object, before the member at this place.
  Json& Insert(std::size_t place, std::string_view key, Json value);

 private:
  friend class JsonBuilder;

  struct Fraction {
    double value = 0;
    std::string spelling;  ///< Empty unless it was parsed.
  };

  std::variant<std::monostate, bool, std::int64_t, Fraction, std::string, Array, Object> value_;
};

}  // namespace hivemend
