#include "schema/iceberg/file_fit.h"

#include <algorithm>
#include <functional>

#include "types/exact_cast.h"

namespace hivemend {
namespace {

/// Before 1900, old Java writers and new readers also disagree on each zone's offset.
constexpr std::int64_t kFirstDayOf1900 = -25'567;

/// Pairs a file's leaves with the fields that they feed.
class LeafPairer {
 public:
  using Visit = std::function<void(const FedLeaf&, ColumnSource&)>;

  explicit LeafPairer(Visit visit) : visit_(std::move(visit)) {}

  void Pair(const Fields& stored, const Fields& declared, const IcebergFields& fields, ColumnMapping& sources,
            const FedLeaf& above, Kind parent) {
    std::vector<std::size_t> starts{above.leaf};
    for (const Field& field : stored) starts.push_back(starts.back() + CountLeaves(field.type));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      ColumnSource& source = sources.at(i);
      if (!source.from) {
        source.becomes = HiveFieldsOf({fields[i]})[0].type;
        if (declared[i].avro_default.value_or("null") != "null")
          obstacle = declared[i].name + " has a default value, where Iceberg would read NULL";
        continue;
      }
      const Field& old = stored[*source.from];
      const FedLeaf fed{starts[*source.from], ChildPath(above.path, parent, fields[i].name), &old.type,
                        &fields[i],           above.repeats || parent != Kind::kStruct,      &declared[i].type};
      has_other_name = has_other_name || old.name != fields[i].name;
      if (!old.type.IsNested() && fields[i].children.empty()) {
        source.becomes.reset();
        visit_(fed, source);
      } else if (old.type.kind == fields[i].type.kind) {
        Pair(old.type.children, declared[i].type.children, fields[i].children, source.children, fed, old.type.kind);
      } else {
        obstacle = fmt::format("it holds {} as {}", fed.path, ToString(old.type));
      }
    }
  }

  std::string obstacle;
  bool has_other_name = false;

 private:
  Visit visit_;
};

bool IsOfNarrowerWidth(const Type& stored, const Type& field) {
  constexpr int kDigitsOfLong = 18;
  return field.kind == Kind::kDecimal ? stored.precision <= kDigitsOfLong && field.precision > kDigitsOfLong
                                      : stored.kind == Kind::kFloat && field.kind == Kind::kDouble;
}

class FileFitter {
 public:
  FileFitter(const IcebergShape& shape, const FileTraits& traits, const FileProfile& profile, IcebergFit& fit)
      : shape_(shape), traits_(traits), profile_(profile), fit_(fit) {}

  void See(const FedLeaf& fed, ColumnSource& source) {
    fit_.leaves.push_back(fed);
    const Type& field = fed.field->type;
    if (fed.stored->IsTimestamp() && field.IsTimestamp()) return SeeTimestamp(fed, source);
    if (const std::optional<Quirk> quirk = TypeQuirk(traits_.container, *fed.stored, field)) {
      const bool converts = HasExactCast(*fed.stored, field) || fed.stored->kind == Kind::kVoid;
      if (!converts)
        fit_.obstacle = fmt::format("it holds {} as {}, which has no exact conversion to {}", fed.path,
                                    ToString(*fed.stored), IcebergName(field));
      Convert(*quirk, source, field);
    }
    if (shape_.copies_narrower && traits_.container == Container::kParquet && !source.becomes &&
        IsOfNarrowerWidth(*fed.stored, field))
      Convert(Quirk::kNarrower, source, field);
    const LeafProfile& leaf = profile_.leaves.at(fed.leaf);
    if (fed.stored->kind == Kind::kDate) SeeDate(fed, source, leaf);
    if (!leaf.is_padded) return;
    // Parquet stores a char as it is given, where ORC would pad it again.
    if (traits_.container != Container::kParquet)
      fit_.obstacle = fed.path + " is a char that is stored as a padded string";
    Convert(Quirk::kPadded, source, *fed.declared);
  }

 private:
  void Convert(Quirk quirk, ColumnSource& source, const Type& type) {
    fit_.quirks.insert(quirk);
    source.becomes = type;
  }

  void SeeDate(const FedLeaf& fed, ColumnSource& source, const LeafProfile& leaf) {
    const std::int64_t earliest = leaf.lowest.If<Date>() != nullptr ? leaf.lowest.If<Date>()->days : leaf.earliest_day;
    const bool needs_loose_bounds = traits_.container == Container::kOrc && !shape_.is_of_copies;
    if (earliest >= kFirstGregorianDay || !(MisreadsOldDays(traits_) || needs_loose_bounds || source.becomes)) return;
    if (source.becomes) fit_.obstacle = fed.path + " has days before 1582, which Iceberg's readers name differently";
    Convert(Quirk::kOldCalendar, source, fed.field->type);
    source.rebases_days = traits_.calendar == Calendar::kJulian;
    source.loosens_days = needs_loose_bounds;
  }

  void SeeTimestamp(const FedLeaf& fed, ColumnSource& source) {
    const LeafProfile& leaf = profile_.leaves.at(fed.leaf);
    const bool is_orc = traits_.container == Container::kOrc;
    if (traits_.container == Container::kAvro)
      fit_.obstacle = fed.path + " is an Avro timestamp, whose zone the file does not tell";
    else if ((is_orc ? fed.stored->kind == Kind::kTimestamp : fed.stored->is_wall_clock) !=
             fed.field->type.is_wall_clock)
      fit_.obstacle = fmt::format(
          "its timestamps are instants in some places and wall-clock times in others, such as {}", fed.path);
    if (is_orc ? leaf.earliest_day < kFirstGregorianDay
               : profile_.has_julian_times && leaf.earliest_day < kFirstDayOf1900) {
      fit_.quirks.insert(Quirk::kOldCalendar);
      fit_.obstacle = fed.path + " has times so early that their meaning depends on the writer's calendar and zone";
    }
    if (is_orc) {
      if (fed.stored->kind == Kind::kTimestamp) fit_.quirks.insert(Quirk::kOrcTimestamp);
      if (leaf.has_nanoseconds) fit_.quirks.insert(Quirk::kOrcNanoseconds);
      return;
    }
    Type microseconds = fed.field->type;
    microseconds.encoding = Encoding::kMicros;
    if (TypeQuirk(traits_.container, *fed.stored, fed.field->type)) Convert(Quirk::kTimeUnit, source, microseconds);
    if (fed.stored->encoding == Encoding::kInt96 && shape_.copies_int96) Convert(Quirk::kInt96, source, microseconds);
    if (leaf.has_nanoseconds) Convert(Quirk::kNanoseconds, source, microseconds);
  }

  const IcebergShape& shape_;
  const FileTraits& traits_;
  const FileProfile& profile_;
  IcebergFit& fit_;
};

/// Whether readers follow the stored type to the field's, by the promotions of Iceberg's specification.
bool IsPromoted(Container container, const Type& stored, const Type& field) {
  if (stored.IsInteger() && field.IsInteger())
    return stored.kind <= field.kind &&
           (container != Container::kOrc || field.kind == Kind::kInt || stored.kind >= Kind::kInt);
  if (stored.IsFloating() && field.IsFloating()) return stored.kind <= field.kind;
  if (stored.IsText() && field.IsText()) return true;
  if (stored.IsTimestamp() && field.IsTimestamp()) return true;
  return stored.kind == field.kind && stored.precision <= field.precision;
}

}  // namespace

Fields IcebergShape::StoredIn(const FileTraits& traits) const {
  Fields stored = traits.schema->columns;
  for (std::size_t i = 0; !traits.schema->named && i < std::min(stored.size(), declared.size()); ++i)
    stored[i].name = declared[i].name;
  return stored;
}

ColumnMapping IcebergShape::SourcesIn(const FileTraits& traits) const {
  MappingWishes own = wishes;
  if (!traits.schema->named)
    std::erase_if(own.renamed, [&](const auto& each) { return FindField(declared, each.first).has_value(); });
  return MapColumns(traits.container, StoredIn(traits), declared, own);
}

void IcebergShape::AddNamesOf(const FileTraits& traits, int& last_id) {
  const ColumnMapping sources = SourcesIn(traits);
  const Fields copied = WrittenAs(StoredIn(traits), sources);
  AddNames(names, copied, fields, MapColumns(traits.container, copied, declared, {}), last_id);
  if (traits.schema->named) AddNames(names, traits.schema->columns, fields, sources, last_id);
}

bool MisreadsOldDays(const FileTraits& traits) {
  // ORC's Java library turns the days of a Gregorian file into Julian ones, and Iceberg does not turn them back.
  return traits.container == Container::kAvro || traits.calendar == Calendar::kJulian ||
         (traits.container == Container::kOrc && traits.calendar == Calendar::kGregorian);
}

std::size_t CountLeaves(const Type& type) {
  std::size_t count = type.IsNested() ? 0 : 1;
  for (const Field& child : type.children) count += CountLeaves(child.type);
  return count;
}

std::optional<Quirk> TypeQuirk(Container container, const Type& stored, const Type& field) {
  if (stored.kind == Kind::kDecimal && field.kind == Kind::kDecimal && stored.scale != field.scale)
    return Quirk::kRescaled;
  if (container == Container::kParquet) {
    if (stored.IsTimestamp() && (stored.encoding == Encoding::kMillis || stored.encoding == Encoding::kNanos))
      return Quirk::kTimeUnit;
    const bool is_bare_text = stored.kind == Kind::kBinary && stored.encoding == Encoding::kPlain && field.IsText();
    if (is_bare_text || stored.encoding == Encoding::kUnsigned || stored.encoding == Encoding::kBytes ||
        (stored.kind == Kind::kBinary && stored.encoding == Encoding::kFixedBytes))
      return Quirk::kOtherEncoding;
  }
  if (container == Container::kOrc && stored.kind == Kind::kChar) return Quirk::kPadded;
  return IsPromoted(container, stored, field) ? std::nullopt : std::optional(Quirk::kOtherType);
}

std::vector<std::size_t> LeavesToRead(const IcebergShape& shape, const FileTraits& traits, const FileProfile& profile) {
  std::vector<std::size_t> leaves;
  ColumnMapping sources = shape.SourcesIn(traits);
  LeafPairer([&](const FedLeaf& fed, ColumnSource& /*source*/) {
    const Type& stored = *fed.stored;
    const LeafProfile& leaf = profile.leaves.at(fed.leaf);
    const bool may_be_finer =
        stored.encoding != Encoding::kMillis && stored.encoding != Encoding::kMicros && !profile.has_only_microseconds;
    if ((stored.IsTimestamp() && (may_be_finer || profile.has_julian_times || traits.ancient_dates)) ||
        (stored.kind == Kind::kDate && (leaf.lowest.IsNull() || Precedes(leaf.lowest, {Date{kFirstGregorianDay}}))) ||
        (fed.declared->kind == Kind::kChar && (traits.container != Container::kOrc || stored.kind != Kind::kChar)))
      leaves.push_back(fed.leaf);
  }).Pair(traits.schema->columns, shape.declared, shape.fields, sources, {}, Kind::kStruct);
  std::ranges::sort(leaves);
  return leaves;
}

IcebergFit FitOf(const IcebergShape& shape, const FileTraits& traits, const FileProfile& profile) {
  IcebergFit fit{.recipe = {.mapping = shape.SourcesIn(traits), .is_for_iceberg = true}};
  const Fields& stored = traits.schema->columns;
  ColumnMapping& sources = fit.recipe.mapping;
  if (const std::string name = NameTakenTwice(sources); !name.empty() || MayHaveTwins(WrittenAs(stored, sources)))
    fit.obstacle = "two of its columns have one name, but for letter case";
  if (!traits.schema->named)
    fit.quirks.insert(Quirk::kNoNames);
  else if (!LeadsToSources(shape.names, stored, shape.fields, sources))
    fit.quirks.insert(Quirk::kNameTaken);
  if (profile.has_field_ids) fit.quirks.insert(Quirk::kForeignIds);
  if (profile.lists != ParquetLists::kStandard) fit.quirks.insert(Quirk::kOldLists);
  FileFitter fitter(shape, traits, profile, fit);
  LeafPairer pairer(std::bind_front(&FileFitter::See, &fitter));
  pairer.Pair(stored, shape.declared, shape.fields, sources, {}, Kind::kStruct);
  if (pairer.has_other_name && traits.schema->named) fit.quirks.insert(Quirk::kOtherName);
  if (!pairer.obstacle.empty()) fit.obstacle = pairer.obstacle;
  if (fit.leaves.empty() && fit.obstacle.empty()) fit.obstacle = "it holds none of the table's columns";
  if (!profile.oddity.empty())
    fit.obstacle = fmt::format("it has {}, which not all of Iceberg's readers follow", profile.oddity);
  if (fit.obstacle.empty() && fit.NeedsCopy() && traits.container == Container::kAvro)
    fit.obstacle =
        fmt::format("Avro files are not copied, and Iceberg misreads those {}", TraitsOf(*fit.quirks.begin()).words);
  return fit;
}

}  // namespace hivemend
