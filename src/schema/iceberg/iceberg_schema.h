#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "types/value.h"

namespace hivemend {

/// A column of an Iceberg table, or a part of one.
struct IcebergField {
  int id = 0;
  std::string name;
  Type type;  ///< Without children. A timestamp with no zone is a wall clock.
  std::vector<IcebergField> children;
  std::string doc;
  bool is_required = false;  ///< Only read, and only of a column or a struct's field.
};
using IcebergFields = std::vector<IcebergField>;

/// Numbers the columns from `last_id` on, and then what is within them, as Iceberg does. Fails on a type that it lacks.
Result<IcebergFields> IcebergFieldsOf(const Fields& columns, bool has_wall_clocks, int& last_id);

/// The same columns in Hive's types.
Fields HiveFieldsOf(const IcebergFields& fields);

/// Iceberg's name of a primitive type.
std::string IcebergName(const Type& type);

/// As the member `fields` of a schema. A type that Hive lacks is read as Kind::kOther.
Json ToJson(const IcebergFields& fields);
IcebergFields IcebergFieldsFrom(const Json& json);

/// At any depth; null if there is none.
const IcebergField* FindIcebergField(const IcebergFields& fields, int id);

/// A bound as manifests hold it, and back. Either gives nothing for a value or a type that has no such form here.
std::optional<std::string> BoundBytes(const Value& value, const Type& type);
Value BoundFrom(std::string_view bytes, const Type& type);

/// Big-endian two's complement, in so many bytes, or else in as few as hold it.
std::string UnscaledBytes(const Decimal& number, std::size_t size = 0);

}  // namespace hivemend
