#include "scan/iceberg/entry_audit.h"

#include "base/wording.h"
#include "formats/avro/avro.h"
#include "formats/data_file.h"
#include "formats/profile_file.h"
#include "schema/iceberg/file_fit.h"

namespace hivemend {
namespace {

class EntryAuditor {
 public:
  EntryAuditor(const ManifestEntry& entry, const IcebergMetadata& metadata, const FileTraits& traits,
               const FileProfile& profile)
      : entry_(entry), metadata_(metadata), traits_(traits), profile_(profile) {}

  /// `fields` and `names` are those of the same level.
  void Walk(const Fields& stored, const IcebergFields& fields, const NameMapping& names, const std::string& above,
            Kind parent) {
    for (const Field& column : stored) {
      const std::string path = ChildPath(above, parent, column.name);
      const MappedName* const mapped = FindMapped(names, column.name);
      const IcebergField* field = mapped == nullptr ? nullptr : FindIcebergField(fields, mapped->id);
      if (mapped == nullptr && !profile_.has_field_ids && !names.empty()) SeeUnmapped(column.name, fields, names, path);
      if (column.type.IsNested()) {
        Walk(column.type.children, field == nullptr ? IcebergFields() : field->children,
             mapped == nullptr ? NameMapping() : mapped->children, path, column.type.kind);
        continue;
      }
      const LeafProfile& leaf = profile_.leaves.at(next_leaf_++);
      if (above.empty() && field != nullptr && IsForeignId(leaf, column.name, *field))
        faults.emplace(FormatFault::kColumnUnmapped,
                       fmt::format("{} has a field id of its own there, which overrules the name mapping", path));
      if (profile_.has_field_ids) field = FindIcebergField(metadata_.fields, leaf.field_id.value_or(-1));
      if (field == nullptr || !field->children.empty()) continue;
      SeeLeaf(column.type, leaf, *field, path, above.empty());
    }
  }

  std::map<FormatFault, std::string> faults;

 private:
  bool IsForeignId(const LeafProfile& leaf, const std::string& name, const IcebergField& named) const {
    return leaf.field_id && leaf.field_id != named.id && metadata_.RemembersMigration() &&
           !metadata_.past_columns.empty() && !metadata_.past_columns.contains({*leaf.field_id, Lower(name)});
  }

  /// Any other name may be that of a column which was dropped.
  void SeeUnmapped(const std::string& name, const IcebergFields& fields, const NameMapping& names,
                   const std::string& path) {
    for (const IcebergField& field : fields) {
      const auto entry = std::ranges::find(names, field.id, &MappedName::id);
      const bool is_meant = EqualsIgnoringCase(field.name, name) ||
                            (entry != names.end() && std::ranges::any_of(entry->names, [&](const std::string& each) {
                               return EqualsIgnoringCase(each, name);
                             }));
      if (is_meant && !std::ranges::contains(metadata_.identity_keys, field.id))
        faults.emplace(FormatFault::kColumnUnmapped,
                       fmt::format("the name mapping does not lead from {} to {}", path, field.name));
    }
  }

  void SeeLeaf(const Type& stored, const LeafProfile& leaf, const IcebergField& field, const std::string& path,
               bool is_top_level) {
    const std::optional<Quirk> quirk = TypeQuirk(traits_.container, stored, field.type);
    // Other encodings are read by some engines, and Iceberg's own writers use types that Hive lacks.
    if (quirk &&
        (quirk == Quirk::kRescaled || quirk == Quirk::kOtherType ||
         (quirk == Quirk::kTimeUnit && traits_.container == Container::kParquet)) &&
        field.type.kind != Kind::kOther && !std::ranges::contains(metadata_.identity_keys, field.id))
      faults.emplace(FormatFault::kColumnUnfit,
                     fmt::format("it is one of the files {}: {} is {} there, and {} in the table",
                                 TraitsOf(*quirk).words, path, ToString(stored), IcebergName(field.type)));
    if (const auto* day = leaf.lowest.If<Date>();
        day != nullptr && day->days < kFirstGregorianDay && MisreadsOldDays(traits_) && !profile_.has_field_ids)
      faults.emplace(
          FormatFault::kColumnUnfit,
          fmt::format("{} has days before 1582, which Iceberg names by another calendar than their writer", path));
    if (is_top_level && field.is_required && leaf.nulls > 0U &&
        !std::ranges::contains(metadata_.identity_keys, field.id))
      faults.emplace(FormatFault::kNullInRequired,
                     fmt::format("{} has {} there", path, Count(leaf.nulls.value_or(0), "NULL")));
    const auto nulls = entry_.nulls.find(field.id);
    if (is_top_level && leaf.nulls && nulls != entry_.nulls.end() && std::cmp_not_equal(nulls->second, *leaf.nulls))
      faults.emplace(FormatFault::kCountWrong,
                     fmt::format("the manifest counts {} in {}, and the file {}",
                                 Count(static_cast<std::uint64_t>(nulls->second), "NULL"), path, *leaf.nulls));
    const auto bound = [&](const std::map<int, std::string>& bounds) {
      return bounds.contains(field.id) ? BoundFrom(bounds.at(field.id), field.type) : Value();
    };
    // Iceberg rounds the bounds of finer times.
    if (stored.encoding != Encoding::kNanos &&
        (Precedes(leaf.lowest, bound(entry_.lower_bounds)) || Precedes(bound(entry_.upper_bounds), leaf.highest)))
      faults.emplace(FormatFault::kBoundsWrong, fmt::format("{} has values outside the manifest's bounds", path));
  }

  const ManifestEntry& entry_;
  const IcebergMetadata& metadata_;
  const FileTraits& traits_;
  const FileProfile& profile_;
  std::size_t next_leaf_ = 0;
};

}  // namespace

Result<std::map<FormatFault, std::string>> AuditEntry(const InputFile& file, const ManifestEntry& entry,
                                                      const IcebergMetadata& metadata, SchemaCache& schemas) {
  HM_ASSIGN(const FileFacts facts, DescribeFile(file, entry.path, {{.container = entry.container}}, schemas));
  const FormatFault lost = entry.is_delete_file ? FormatFault::kDeleteFileLost : FormatFault::kDataFileLost;
  if (!facts.traits.schema)
    return std::map<FormatFault, std::string>{
        {lost, facts.problem.empty() ? fmt::format("it is no {} file", NameOf(entry.container)) : facts.problem}};
  // Counting an Avro file's rows means reading all of it.
  constexpr std::uint64_t kLargestCountedAvro = 1 << 20;
  const bool is_avro = entry.container == Container::kAvro;
  const bool counts = !is_avro || file.Size() <= kLargestCountedAvro;
  HM_ASSIGN(const FileProfile profile, counts ? ProfileFile(file, facts.traits) : ProfileAvroHeader(file));
  EntryAuditor auditor(entry, metadata, facts.traits, profile);
  if (counts && profile.rows != entry.rows)
    auditor.faults[FormatFault::kCountWrong] =
        fmt::format("the manifest counts {}, and the file {}", Count(entry.rows, "row"), Grouped(profile.rows));
  if (entry.is_delete_file || (is_avro && profile.has_field_ids)) return std::move(auditor.faults);
  if (!facts.traits.schema->named && !profile.has_field_ids)
    auditor.faults[FormatFault::kColumnUnmapped] = "its columns have neither names nor ids";
  auditor.Walk(facts.traits.schema->columns, metadata.fields, metadata.names, "", Kind::kStruct);
  return std::move(auditor.faults);
}

}  // namespace hivemend
