#include "base/json.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/wording.h"

namespace hivemend {

using Library = nlohmann::ordered_json;

/// Builds a Json as the library parses. The library's own tree would search and copy an object's members as it grows,
/// which is quadratic, and recurses to any depth.
class JsonBuilder : public nlohmann::json_sax<Library> {
 public:
  explicit JsonBuilder(std::size_t most_values) : most_values_(most_values) {}

  Result<Json> Finish() && {
    if (failure_) return std::unexpected(*std::move(failure_));
    return std::move(root_);
  }

  bool null() override { return Add(Json()); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(std::int64_t value) override { return Add(value); }
  bool number_unsigned(std::uint64_t value) override {
    return value > INT64_MAX ? number_float(static_cast<double>(value), std::to_string(value)) : Add(value);
  }
  bool number_float(double value, const std::string& text) override {
    Json number;
    number.value_ = Json::Fraction{value, text};
    return Add(std::move(number));
  }
  bool string(std::string& value) override { return Add(value); }
  bool binary(binary_t& /*value*/) override { return Add(Json()); }
  bool start_object(std::size_t /*size*/) override { return Begin(true); }
  bool start_array(std::size_t /*size*/) override { return Begin(false); }
  bool end_object() override { return End(); }
  bool end_array() override { return End(); }

  // A key that comes again keeps its first place, and takes the last value.
  bool key(std::string& name) override {
    if (failure_) return true;
    Unfinished& object = open_.back();
    object.place = object.places.try_emplace(name, object.members.size()).first->second;
    if (object.place == object.members.size()) object.members.emplace_back(name, Json());
    return true;
  }

  // The library's message quotes the input, which may be cell values.
  bool parse_error(std::size_t byte, const std::string& /*token*/, const Library::exception& error) override {
    constexpr int kNumberOverflow = 406;
    failure_ = (error.id == kNumberOverflow ? Invalid("JSON with a number out of range")
                                            : Invalid("not JSON at byte {}", byte))
                   .error();
    return false;
  }

 private:
  struct Unfinished {
    bool is_object = false;
    Json::Array items;
    Json::Object members;
    std::map<std::string, std::size_t> places;
    std::size_t place = 0;  ///< Of the member whose value comes next.
  };

  /// Past the limit nothing is kept, but parsing goes on, so that text which is no JSON is called so.
  bool HasRoom() {
    if (!failure_ && std::ssize(open_) > Json::kMaxDepth)
      failure_ = Unsupported("JSON nested deeper than {} levels", Json::kMaxDepth).error();
    return !failure_;
  }

  bool Add(Json value) {
    if (++values_ > most_values_) {
      failure_ = Unsupported("JSON with over {} values", Grouped(most_values_)).error();
      return false;
    }
    if (!HasRoom()) return true;
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Unfinished& parent = open_.back(); parent.is_object) {
      parent.members[parent.place].second = std::move(value);
    } else {
      parent.items.push_back(std::move(value));
    }
    return true;
  }

  bool Begin(bool is_object) {
    if (HasRoom()) open_.push_back({.is_object = is_object});
    return true;
  }

  bool End() {
    if (failure_) return true;
    Unfinished& last = open_.back();
    Json value = last.is_object ? Json(std::move(last.members)) : Json(std::move(last.items));
    open_.pop_back();
    return Add(std::move(value));
  }

  std::size_t most_values_;
  std::size_t values_ = 0;
  std::vector<Unfinished> open_;
  Json root_;
  std::optional<Error> failure_;
};

namespace {

/// Lays out arrays and objects, and leaves other values to the library, whose own tree would be a second copy.
class JsonWriter {
 public:
  JsonWriter(int indent, bool is_ascii) : indent_(indent), is_ascii_(is_ascii) {}

  std::string Write(const Json& value) && {
    Add(value, 0);
    return std::move(text_);
  }

 private:
  void AddScalar(const Library& value) { text_ += value.dump(-1, ' ', is_ascii_, Library::error_handler_t::replace); }

  void AddString(const std::string& text) {
    if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }))
      return AddScalar(text);
    text_.append(1, '"').append(text).push_back('"');
  }

  void NewLine(int depth) {
    if (indent_ >= 0) text_.append(1, '\n').append(static_cast<std::size_t>(depth) * indent_, ' ');
  }

  void AddItems(const Json::Array& items, int depth) {
    for (const Json& item : items) {
      if (&item != items.data()) text_ += ',';
      NewLine(depth + 1);
      Add(item, depth + 1);
    }
  }

  /// A key that comes again keeps its first place, and takes the last value.
  void AddMembers(const Json::Object& members, int depth) {
    std::vector<std::pair<std::string_view, const Json*>> by_key;
    by_key.reserve(members.size());
    for (const auto& [key, value] : members) by_key.emplace_back(key, &value);
    std::ranges::sort(by_key);
    for (const auto& [key, value] : members) {
      const auto same =
          std::ranges::equal_range(by_key, std::string_view(key), {}, &decltype(by_key)::value_type::first);
      if (same.front().second != &value) continue;
      if (&value != &members[0].second) text_ += ',';
      NewLine(depth + 1);
      AddString(key);
      text_ += indent_ < 0 ? ":" : ": ";
      Add(*same.back().second, depth + 1);
    }
  }

  void Add(const Json& value, int depth) {
    if (value.IsString()) return AddString(value.AsString());
    if (value.IsInteger()) return void(text_ += std::to_string(value.AsInteger()));
    if (value.IsDouble()) return AddScalar(value.AsDouble());
    if (!value.IsArray() && !value.IsObject())
      return void(text_ += value.IsNull() ? "null" : value.AsBool() ? "true" : "false");
    text_ += value.IsArray() ? '[' : '{';
    value.IsArray() ? AddItems(value.Items(), depth) : AddMembers(value.Members(), depth);
    if (!value.Items().empty() || !value.Members().empty()) NewLine(depth);
    text_ += value.IsArray() ? ']' : '}';
  }

  int indent_;
  bool is_ascii_;
  std::string text_;
};

template <typename T, typename Variant>
const T& GetOrEmpty(const Variant& variant) {
  static const T empty{};
  const T* value = std::get_if<T>(&variant);
  return value != nullptr ? *value : empty;
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(Fraction{value, ""}) {}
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

Result<Json> Json::Parse(std::string_view text) { return ParseAtMost(text, SIZE_MAX); }

Result<Json> Json::ParseAtMost(std::string_view text, std::size_t values) {
  JsonBuilder builder(values);
  Library::sax_parse(text, &builder);
  return std::move(builder).Finish();
}

Json Json::StringOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

std::string Json::Dump(int indent) const { return JsonWriter(indent, false).Write(*this); }

std::string Json::DumpAscii() const { return JsonWriter(-1, true).Write(*this); }

std::string Json::DumpExactly() const {
  if (const std::string& spelling = GetOrEmpty<Fraction>(value_).spelling; !spelling.empty()) return spelling;
  if (!IsArray() && !IsObject()) return Dump();
  Strings parts;
  for (const Json& item : Items()) parts.push_back(item.DumpExactly());
  for (const auto& [key, member] : Members()) parts.push_back(Json(key).Dump() + ":" + member.DumpExactly());
  return IsArray() ? "[" + Join(parts, ",") + "]" : "{" + Join(parts, ",") + "}";
}

bool Json::AsBool() const { return GetOrEmpty<bool>(value_); }
std::int64_t Json::AsInteger() const { return GetOrEmpty<std::int64_t>(value_); }
double Json::AsDouble() const {
  return IsInteger() ? static_cast<double>(AsInteger()) : GetOrEmpty<Fraction>(value_).value;
}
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

Json& Json::Insert(std::size_t place, std::string_view key, Json value) {
  auto& members = std::get<Object>(value_);
  members.emplace(members.begin() + static_cast<std::ptrdiff_t>(place), key, std::move(value));
  return *this;
}

Json& Json::Set(std::string_view key, Json value) {
  if (!IsObject()) value_ = Object();
  std::get<Object>(value_).emplace_back(key, std::move(value));
  return *this;
}

}  // namespace hivemend
