#pragma once

#include "schema/column_mapping.h"
#include "schema/iceberg/iceberg_schema.h"

namespace hivemend {

/// The names under which files without field ids hold one field. A table has one such list for all of its files.
struct MappedName {
  int id = 0;
  Strings names;
  std::vector<MappedName> children;
};
using NameMapping = std::vector<MappedName>;

inline constexpr const char* kNameMappingKey = "schema.name-mapping.default";

/// Each field under its own name, and under that in lower case.
NameMapping NameMappingOf(const IcebergFields& fields);

/// Adds the names by which the fields come from a file as `sources` says. Its other columns get ids after `last_id`, as
/// if they had been dropped, since some readers refuse a name that they cannot map. A name that is taken is left.
void AddNames(NameMapping& mapping, const Fields& stored, const IcebergFields& fields, const ColumnMapping& sources,
              int& last_id);

/// Whether every reader then takes each field from that source, and from no other column.
bool LeadsToSources(const NameMapping& mapping, const Fields& stored, const IcebergFields& fields,
                    const ColumnMapping& sources);

/// By the exact name; null if there is none.
const MappedName* FindMapped(const NameMapping& mapping, std::string_view name);

Json ToJson(const NameMapping& mapping);
NameMapping NameMappingFrom(const Json& json);

}  // namespace hivemend
