#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace hivemend {

enum class Kind : std::uint8_t {
  kBoolean,
  kTinyint,
  kSmallint,
  kInt,
  kBigint,
  kFloat,
  kDouble,
  kDecimal,
  kString,
  kVarchar,
  kChar,
  kBinary,
  kDate,
  kTimestamp,
  kTimestampLocal,
  kInterval,
  kVoid,
  kOther,  ///< A file type that Hive has no name for.
  kArray,
  kMap,
  kStruct,
  kUnion,
};

/// How a file stores a value, where engines care.
enum class Encoding : std::uint8_t {
  kPlain,
  kInt32,
  kInt64,
  kInt96,
  kFixedBytes,
  kBytes,
  kMillis,
  kMicros,
  kNanos,
  kUnsigned,
  kText,      ///< Spelt out, and parsed as whatever type the reader wants.
  kHiveBytes  ///< RCFile's binary cells, which only the declared type can decode.
};

struct Field;
using Fields = std::vector<Field>;

/// A column's type, in the metastore or in a file.
struct Type {
  static constexpr int kMaxDepth = 100;

  Kind kind = Kind::kString;
  int precision = 0;  ///< Also the length of a char or varchar.
  int scale = 0;
  Fields children;  ///< A struct's fields, an array's element, a map's key and value, a union's branches.
  Encoding encoding = Encoding::kPlain;
  std::string spelling;        ///< For kInterval and kOther.
  bool is_wall_clock = false;  ///< A stored timestamp that is marked as of no zone.

  static Type Of(Kind kind, int precision = 0, int scale = 0);
  static Type ArrayOf(Type element);
  static Type MapOf(Type key, Type value);
  static Type StructOf(Fields fields);

  bool IsNested() const { return kind >= Kind::kArray; }
  bool IsInteger() const { return kind >= Kind::kTinyint && kind <= Kind::kBigint; }
  bool IsFloating() const { return kind == Kind::kFloat || kind == Kind::kDouble; }
  bool IsNumber() const { return kind >= Kind::kTinyint && kind <= Kind::kDecimal; }
  /// The fewest bytes that hold every value of this decimal, with its sign.
  int DecimalBytes() const { return static_cast<int>(std::ceil((precision * std::log2(10) + 1) / 8)); }
  bool IsText() const { return kind >= Kind::kString && kind <= Kind::kChar; }
  bool IsTimestamp() const { return kind == Kind::kTimestamp || kind == Kind::kTimestampLocal; }
};

struct Field {
  std::string name;
  Type type;
  Strings aliases;                                   ///< Avro only.
  std::optional<std::string> avro_default = "null";  ///< As JSON. Without one, an Avro file must hold the field.
};

/// Hive's spelling.
std::string ToString(const Type& type);
/// "a int, b string".
std::string ToString(const Fields& fields);
Strings NamesOf(const Fields& fields);

/// Equality as Hive sees it: field names ignore case, and encodings do not count.
bool SameType(const Type& a, const Type& b);
bool SameFields(const Fields& a, const Fields& b);
/// Whether every value of `from` is also a value of `to`.
bool Widens(const Type& from, const Type& to);
/// The first field of that name, ignoring case.
std::optional<std::size_t> FindField(const Fields& fields, std::string_view name);
/// The path of a child within its parent's: "a.b", "a[]", "a[key]".
std::string ChildPath(std::string_view parent_path, Kind parent, std::string_view child_name);
/// The column that such a path starts at.
std::string TopLevelName(std::string_view path);

/// False if no two names are equal but for case. It spares a search for each of thousands of columns.
bool MayHaveTwins(const Fields& fields);

}  // namespace hivemend
