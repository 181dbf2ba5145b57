#include "schema/iceberg/name_mapping.h"

#include <algorithm>

namespace hivemend {
namespace {

/// Trino ignores case, so names that differ only in that cannot go to two fields.
template <typename Mapping>
auto FindIgnoringCase(Mapping& mapping, const std::string& name) {
  return std::ranges::find_if(mapping, [&](const MappedName& each) {
    return std::ranges::any_of(each.names, [&](const std::string& known) { return EqualsIgnoringCase(known, name); });
  });
}

/// The place of the field that a stored column feeds.
std::optional<std::size_t> FieldFedBy(std::size_t stored, const IcebergFields& fields, const ColumnMapping& sources) {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(sources, stored, &ColumnSource::from) - sources.begin());
  return place < std::min(fields.size(), sources.size()) ? std::optional(place) : std::nullopt;
}

}  // namespace

NameMapping NameMappingOf(const IcebergFields& fields) {
  NameMapping mapping;
  for (const IcebergField& field : fields)
    AddOnce(mapping.emplace_back(field.id, Strings{field.name}, NameMappingOf(field.children)).names,
            Lower(field.name));
  return mapping;
}

void AddNames(NameMapping& mapping, const Fields& stored, const IcebergFields& fields, const ColumnMapping& sources,
              int& last_id) {
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::optional<std::size_t> fed = FieldFedBy(i, fields, sources);
    auto entry = FindIgnoringCase(mapping, stored[i].name);
    if (entry == mapping.end())
      entry = fed ? std::ranges::find(mapping, fields[*fed].id, &MappedName::id)
                  : mapping.insert(mapping.end(), {++last_id});
    const bool is_free =
        fed ? entry->id == fields[*fed].id : !std::ranges::contains(fields, entry->id, &IcebergField::id);
    if (!is_free) continue;
    AddOnce(entry->names, stored[i].name);
    AddNames(entry->children, stored[i].type.children, fed ? fields[*fed].children : IcebergFields(),
             fed ? sources[*fed].children : ColumnMapping(), last_id);
  }
}

bool LeadsToSources(const NameMapping& mapping, const Fields& stored, const IcebergFields& fields,
                    const ColumnMapping& sources) {
  std::vector<int> taken;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const MappedName* entry = FindMapped(mapping, stored[i].name);
    if (entry == nullptr || std::ranges::contains(taken, entry->id)) return false;
    taken.push_back(entry->id);
    const std::optional<std::size_t> fed = FieldFedBy(i, fields, sources);
    const bool leads =
        fed ? entry->id == fields[*fed].id && LeadsToSources(entry->children, stored[i].type.children,
                                                             fields[*fed].children, sources[*fed].children)
            : !std::ranges::contains(fields, entry->id, &IcebergField::id);
    if (!leads) return false;
  }
  return true;
}

const MappedName* FindMapped(const NameMapping& mapping, std::string_view name) {
  const auto found = std::ranges::find_if(mapping, [&](const MappedName& each) { return Contains(each.names, name); });
  return found == mapping.end() ? nullptr : &*found;
}

Json ToJson(const NameMapping& mapping) {
  Json::Array list;
  for (const MappedName& entry : mapping) {
    Json& each = list.emplace_back(Json::Object{{"field-id", entry.id}, {"names", entry.names}});
    if (!entry.children.empty()) each.Set("fields", ToJson(entry.children));
  }
  return list;
}

NameMapping NameMappingFrom(const Json& json) {
  NameMapping mapping;
  for (const Json& each : json.Items())
    mapping.push_back(
        {static_cast<int>(each["field-id"].AsInteger()), each["names"].AsStrings(), NameMappingFrom(each["fields"])});
  return mapping;
}

}  // namespace hivemend
