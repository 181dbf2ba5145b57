#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "model/datetime.h"
#include "model/decimal.h"
#include "model/type.h"

namespace hivemend {

struct Value;
/// A row, a struct's fields, an array's elements, a map's keys and values in turn, or a union's tag and value.
using Values = std::vector<Value>;

/// One cell. Its Type travels beside it.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, float, double, Decimal, std::string, Date, Timestamp, Values> data;

  bool IsNull() const { return data.index() == 0; }
  template <typename T>
  const T* If() const {
    return std::get_if<T>(&data);
  }
};

/// A primitive value as Java spells it; empty for NULL and nested values.
std::string ToString(const Value& value);
/// A cell as `read` prints it: null, a string, or a list or object of cells.
Json ToJson(const Value& value, const Type& type);
/// A list of cells. Any past the columns, as a long line of text has, are strings.
Json RowToJson(const Values& row, const Fields& columns);
/// Whether two primitive values say the same thing, whatever their types: 7, 7.00 and "7" do.
bool SameMeaning(const Value& a, const Value& b);

}  // namespace hivemend
