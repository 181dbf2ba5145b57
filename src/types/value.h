#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "types/datetime.h"
#include "types/decimal.h"
#include "types/type.h"

namespace hivemend {

/// Stored cells as they lie side by side: a line of text, or one column of an RCFile's row group.
struct CellBytes {
  std::string bytes;
  bool is_first = false;  ///< Of its file's row groups, so that a reader's array is still clean.
};

/// A stored cell with its surroundings, into which a reader may stray.
struct BufferedBytes {
  std::shared_ptr<const CellBytes> buffer;
  std::size_t offset = 0;
  std::size_t size = 0;

  std::string_view View() const { return std::string_view(buffer->bytes).substr(offset, size); }
};

struct Value;
/// A row, a struct's fields, an array's elements, a map's keys and values in turn, or a union's tag and value.
using Values = std::vector<Value>;

/// One cell. Its Type travels beside it.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, float, double, Decimal, std::string, Date, Timestamp, Values,
               BufferedBytes>
      data;

  bool IsNull() const { return data.index() == 0; }
  template <typename T>
  const T* If() const {
    return std::get_if<T>(&data);
  }
};

/// The bytes of text, buffered or not.
std::optional<std::string_view> BytesOf(const Value& value);
/// A primitive value as Java spells it; empty for NULL and nested values.
std::string ToString(const Value& value);
/// A cell as `read` prints it: null, a string, or a list or object of cells.
Json ToJson(const Value& value, const Type& type);
/// A list of cells. Any past the columns, as a long line of text has, are strings.
Json RowToJson(const Values& row, const Fields& columns);
/// Whether the first of two primitive values of one kind comes before the second. Text goes by its bytes.
bool Precedes(const Value& a, const Value& b);

/// Whether two primitive values say the same thing, whatever their types: 7, 7.00 and "7" do.
bool SameMeaning(const Value& a, const Value& b);

}  // namespace hivemend
