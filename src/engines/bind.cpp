#include "engines/bind.h"

#include <algorithm>

#include "engines/admission.h"
#include "engines/calendar.h"
#include "engines/engine_settings.h"

namespace hivemend {
namespace {

struct Lookups {
  Matching in_list = Matching::kPosition;  ///< From the table's columns to the list that rows are decoded with.
  Matching in_file = Matching::kPosition;
  bool by_table_names = false;
  bool nested = false;
  bool positional_below = false;
  bool in_array = false;
  bool in_array_of_structs = false;
};

std::optional<std::size_t> Find(const Fields& fields, const Field& wanted, std::size_t position, Matching matching) {
  if (matching == Matching::kPosition) return position < fields.size() ? std::optional(position) : std::nullopt;
  if (matching == Matching::kName) {
    if (position < fields.size() && fields[position].name == wanted.name) return position;
    if (const std::optional<std::size_t> found = FindField(fields, wanted.name)) return found;
  }
  for (const std::string& alias : matching == Matching::kName ? wanted.aliases : Strings()) {
    if (const std::optional<std::size_t> found = FindField(fields, alias)) return found;
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == wanted.name || Contains(wanted.aliases, fields[i].name)) return i;
  }
  return std::nullopt;
}

/// A text field has whatever parts its reader expects of it.
Fields PartsOfText(const Type& expected) {
  Fields parts = expected.children;
  for (Field& part : parts) part.type = {.encoding = Encoding::kText};
  return parts;
}

const ConversionGrid& PartitionGrid(const EngineProfile& engine, const FormatRules& rules) {
  return rules.partition_conversions != nullptr ? *rules.partition_conversions : *engine.partition_conversions;
}

/// The bytes that Trino holds each value of a type in; 0 if they vary.
int BlockWidth(const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
    case Kind::kTinyint: return 1;
    case Kind::kSmallint: return 2;
    case Kind::kInt:
    case Kind::kFloat:
    case Kind::kDate: return 4;
    case Kind::kDecimal: return type.precision > 18 ? 16 : 8;
    default: return type.IsText() || type.kind == Kind::kBinary ? 0 : 8;
  }
}

/// Trino reads Avro as the table's type, and then coerces the values as if they had the partition's. No steps if that
/// does no harm.
std::vector<Step> CoercedTwice(const Step& reading, const Type& listed) {
  const Type& shown = reading.to;
  if (shown.IsNested() || listed.IsNested() || listed.kind == Kind::kFloat) return {};
  if (listed.kind == Kind::kBigint && shown.kind == Kind::kDouble) return {reading, {Conversion::kRaw, shown}};
  if (BlockWidth(listed) == BlockWidth(shown) || (listed.kind == Kind::kInt && shown.kind == Kind::kBigint)) return {};
  return {{Conversion::kFailsOnValue, shown}};
}

class Binder {
 public:
  Binder(const BindingContext& context, const FormatRules& rules, Binding& binding)
      : context_(context), engine_(context.engine), rules_(rules), binding_(binding), grid_(rules.conversions) {
    const bool has_nested = std::ranges::any_of(context.reading.columns, [&](const Field& each) {
      return each.type.IsNested() && context.reading.Selects(each.name);
    });
    if (has_nested && rules.conversions_beside_nested != nullptr) grid_ = rules.conversions_beside_nested;
    if (!has_nested && engine_.runs_on_tez && !engine_.fetches && rules.vectorised_conversions != nullptr)
      grid_ = rules.vectorised_conversions;
  }

  std::vector<ColumnBinding> BindFields(const Fields& shown, const Fields& listed, const Fields& stored,
                                        Lookups lookups) {
    if (!lookups.nested && rules_.last_mismatch_decides) promotes_ = LastMismatchPromotes(shown, stored, lookups);
    std::vector<ColumnBinding> columns;
    columns.reserve(shown.size());
    const bool may_have_twins =
        (rules_.twins == Twins::kRefused || rules_.twins == Twins::kLast) && MayHaveTwins(stored);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      ColumnBinding& column = columns.emplace_back(shown[i].name, shown[i].type);
      if (!lookups.nested && !context_.reading.Selects(column.name) && !DecodesWholeRecords()) continue;
      const std::optional<std::size_t> in_list = Find(listed, shown[i], i, lookups.in_list);
      column.beyond_list = !in_list && rules_.partition_list != PartitionList::kCoerces;
      if (column.beyond_list) continue;
      const Field& decoded = in_list ? listed[*in_list] : shown[i];
      const Field& wanted = lookups.by_table_names ? shown[i] : decoded;
      column.source = Find(stored, wanted, in_list.value_or(i), lookups.in_file);
      if (!column.source) {
        SupplyDefault(wanted, column);
        continue;
      }
      if (may_have_twins) column.source = AmongTwins(stored, *column.source, lookups);
      column.stored = stored[*column.source].type;
      column.decoded = decoded.type;
      BindValue(column, lookups);
    }
    return columns;
  }

 private:
  /// Whether a column can fail a query that does not name it.
  bool DecodesWholeRecords() const {
    return (binding_.format.serde == Serde::kAvro || binding_.format.serde == Serde::kJson) &&
           !engine_.text_dialect.checks_json_kinds;
  }

  bool LastMismatchPromotes(const Fields& shown, const Fields& stored, const Lookups& lookups) const {
    for (std::size_t i = std::min(shown.size(), stored.size()); i-- > 0;) {
      const Type& from = stored[i].type;
      if (from.kind != shown[i].type.kind) return StepFor(from, shown[i].type, lookups).IsPromotion();
    }
    return true;
  }

  void SupplyDefault(const Field& wanted, ColumnBinding& column) {
    if (binding_.format.serde != Serde::kAvro) return;
    if (!wanted.avro_default) {
      binding_.refusal = {Cause::kAvroSchema, fmt::format("the file lacks {}, which has no default", wanted.name)};
    } else if (wanted.avro_default != "null") {
      column.fallback = *wanted.avro_default;
    }
  }

  std::size_t AmongTwins(const Fields& stored, std::size_t found, const Lookups& lookups) {
    const bool goes_by_name = lookups.in_file == Matching::kName;
    const bool is_refused =
        rules_.twins == Twins::kRefused && (engine_.family == Family::kSpark ? goes_by_name : !lookups.nested);
    if (!is_refused && (rules_.twins != Twins::kLast || !goes_by_name)) return found;
    const std::string& name = stored[found].name;
    const auto twins = std::ranges::find_last_if(
        stored, [&](const Field& each) { return &each != &stored[found] && EqualsIgnoringCase(each.name, name); });
    if (twins.empty()) return found;
    if (is_refused) {
      binding_.refusal = {Cause::kAmbiguousName,
                          fmt::format("the file has several columns named {} that differ only in case", name),
                          "Write the files with column names that differ in more than case."};
    }
    return std::max(found, stored.size() - twins.size());
  }

  void BindValue(ColumnBinding& column, const Lookups& lookups) {
    const bool typeless = column.stored.encoding == Encoding::kText || column.stored.encoding == Encoding::kHiveBytes;
    const Kind kind = column.type.kind;
    if (column.type.IsNested() && column.decoded.kind == kind && (typeless || column.stored.kind == kind)) {
      return BindNested(column, typeless, lookups);
    }
    if (SameType(column.decoded, column.type)) {
      column.steps.push_back(StepFor(column.stored, column.type, lookups));
      return;
    }
    // A reader promotes to the table's type, and the partition's serde then takes only what it has a cast for.
    const Step promotion = StepFor(column.stored, column.type, lookups);
    const bool spelt_and_parsed = rules_.takes_decimals_for_strings && column.decoded.kind == Kind::kString &&
                                  column.stored.kind == Kind::kDecimal && kind == Kind::kDecimal;
    if (spelt_and_parsed || (rules_.resolves_tables_types && promotion.conversion == Conversion::kFailsOnValue)) {
      column.steps = {promotion};
      return;
    }
    if (rules_.coerces_tables_values) column.steps = CoercedTwice(promotion, column.decoded);
    if (!column.steps.empty()) return;
    const bool promoted = promotes_ && promotion.IsPromotion();
    if (promoted) column.steps = {promotion};
    const Type& held = promoted ? column.type : column.stored;
    Step decoding = StepFor(held, column.decoded, lookups);
    if (decoding.IsPromotion()) {
      const bool both_ints =
          held.IsInteger() && column.decoded.IsInteger() && std::max(held.kind, column.decoded.kind) <= Kind::kInt;
      decoding.conversion =
          both_ints && binding_.format.serde == Serde::kParquet ? Conversion::kWrap : Conversion::kFailsOnValue;
    }
    column.steps.push_back(std::move(decoding));
    column.steps.push_back(PartitionGrid(engine_, rules_).StepFor(column.decoded, column.type));
  }

  void BindNested(ColumnBinding& column, bool typeless, const Lookups& outer) {
    const Type& decoded = column.decoded;
    const bool is_text = column.stored.encoding == Encoding::kText;
    const bool positional = outer.positional_below || std::ranges::contains(rules_.positional_within, decoded.kind);
    const Lookups lookups{
        .in_file = decoded.kind == Kind::kStruct && !typeless && !positional ? rules_.fields : Matching::kPosition,
        .by_table_names = rules_.partition_list == PartitionList::kSuppliesTypes,
        .nested = true,
        .positional_below = positional,
        .in_array = decoded.kind == Kind::kArray,
        .in_array_of_structs = outer.in_array_of_structs || (outer.in_array && decoded.kind == Kind::kStruct)};
    const Fields stored = is_text ? PartsOfText(decoded) : (typeless ? decoded : column.stored).children;
    const bool binary_cell = typeless && !is_text;
    const bool too_short = rules_.short_struct_fails && lookups.in_file == Matching::kPosition &&
                           stored.size() < std::min(decoded.children.size(), column.type.children.size());
    const bool converted = !SameType(decoded, column.type) && engine_.family == Family::kHive;
    Conversion whole = converted && decoded.kind == Kind::kArray ? rules_.converted_array : Conversion::kCast;
    if (too_short || (converted && binary_cell)) whole = Conversion::kFailsOnValue;
    if (binding_.format.serde == Serde::kJson && binding_.dialect.json_maps_fail && decoded.kind == Kind::kMap &&
        !decoded.children[1].type.IsNested()) {
      whole = decoded.children[1].type.IsNumber() ? Conversion::kLacksEncoding : Conversion::kUnknown;
    }
    if (whole != Conversion::kCast) {
      column.steps = {{whole, column.type}};
      return;
    }
    column.keeps_leftovers = converted && decoded.kind == Kind::kArray && rules_.converted_arrays_never_shrink;
    if (binary_cell) column.steps = {{Conversion::kDecodeCell, decoded}};
    column.children = BindFields(column.type.children, decoded.children, stored, lookups);
  }

  Step StepFor(const Type& from, const Type& to, const Lookups& lookups) const {
    if (from.encoding == Encoding::kText) return {Conversion::kParse, to};
    if (from.encoding == Encoding::kHiveBytes) return {Conversion::kDecodeCell, to};
    // In Parquet, a grid for nested values is for those that escape the check of types.
    const bool nested = binding_.format.serde == Serde::kParquet ? lookups.in_array_of_structs : lookups.nested;
    const ConversionGrid* grid =
        nested && rules_.conversions_within_nested != nullptr ? rules_.conversions_within_nested : grid_;
    if (lookups.nested && rules_.conversions_below_top != nullptr) grid = rules_.conversions_below_top;
    return grid == nullptr ? Step{Conversion::kKeep, to} : grid->StepFor(from, to);
  }

  const BindingContext& context_;
  const EngineProfile& engine_;
  const FormatRules& rules_;
  Binding& binding_;
  const ConversionGrid* grid_;
  bool promotes_ = true;
};

const Fields& DecodingList(const BindingContext& context, const FormatRules& rules, Serde serde) {
  const bool own_list = &context.storage != context.table.storage.get() &&
                        rules.partition_list != PartitionList::kIgnored &&
                        context.reading.partitions == PartitionSource::kMetastore &&
                        !SameFields(context.storage.columns->fields, context.table.columns());

  const bool has_schema_property = serde == Serde::kAvro && HasAvroSchemaProperty(context.table);
  if (own_list && (serde != Serde::kOpenCsv || context.engine.types_csv) && !has_schema_property)
    return context.storage.columns->fields;
  return context.reading.decoding_columns ? *context.reading.decoding_columns : context.reading.columns;
}

/// Whether a partition's list, once it has passed the check, plays no further part.
bool IsOnlyChecked(const Fields& listed, const Fields& shown, const FileFormat& format, const FormatRules& rules) {
  if (!rules.list_by_position || (format.serde != Serde::kAvro && !format.IsJson())) return false;
  if (format.IsJson()) return true;
  for (std::size_t i = 0; i < std::min(listed.size(), shown.size()); ++i) {
    if (!EqualsIgnoringCase(listed[i].name, shown[i].name)) return true;
  }
  return false;
}

Matching ColumnMatching(const FileFormat& format, const FormatRules& rules) {
  if (format.IsJson()) return format.serde == Serde::kSparkJson ? Matching::kExactName : Matching::kName;
  return rules.columns;
}

Matching ListMatching(const BindingContext& context, const FileFormat& format, const FormatRules& rules) {
  if (context.engine.family == Family::kSpark && context.reading.decoding_columns) return Matching::kName;
  const bool by_name = rules.partition_list == PartitionList::kCoerces && !rules.list_by_position &&
                       ColumnMatching(format, rules) != Matching::kPosition;
  return by_name ? Matching::kName : Matching::kPosition;
}

bool CanCoerce(const ConversionGrid& grid, const Type& from, const Type& to) {
  if (SameType(from, to)) return true;
  if (!from.IsNested() || from.kind != to.kind) return grid.StepFor(from, to).conversion != Conversion::kFails;
  for (std::size_t i = 0; i < std::min(from.children.size(), to.children.size()); ++i) {
    if (!EqualsIgnoringCase(from.children[i].name, to.children[i].name)) return false;
    if (!CanCoerce(grid, from.children[i].type, to.children[i].type)) return false;
  }
  return true;
}

void MatchPositionalOrc(const EngineProfile& engine, Binding& binding) {
  if (binding.matching != Matching::kPosition && engine.positional_orc_fails_by_name) {
    binding.refusal = {Cause::kUnsupported, "it is set to match ORC columns by name, and the file has only _colN",
                       "Have the engine match ORC columns by position, or rewrite the files with column names."};
  }
  binding.matching = Matching::kPosition;
}

}  // namespace

const Step* ColumnBinding::Obstacle() const {
  const auto found = std::ranges::find_if(steps, &Step::IsObstacle);
  return found == steps.end() ? nullptr : &*found;
}

bool DependsOnValues(const ColumnBinding& column, const Binding& binding) {
  const Type* from = &column.stored;
  for (const Step& step : column.steps) {
    if (!step.IsLossless(*from)) return true;
    from = &step.to;
  }
  // In ORC the scan has counted the zeros already.
  const bool drops_zero =
      !binding.reads_fraction_zero && column.type.kind == Kind::kDecimal && column.type.precision == column.type.scale;
  return (drops_zero && binding.format.serde != Serde::kOrc) ||
         std::ranges::any_of(column.children,
                             [&](const ColumnBinding& child) { return DependsOnValues(child, binding); });
}

FileFormat FormatAsRead(const BindingContext& context) {
  if (context.reading.only_format) return *context.reading.only_format;
  FileFormat format = DeclaredFormat(
      context.table,
      context.reading.partitions == PartitionSource::kMetastore ? context.storage : *context.table.storage,
      context.engine.ignored_collection_key);
  const bool is_lazy = format.serde == Serde::kDelimited || format.serde == Serde::kColumnarText;
  if (!(is_lazy ? context.engine.obeys_text_encoding : context.engine.obeys_encoding_in_any_serde))
    format.text.charset.clear();
  if (!context.engine.skips_footer) format.text.footer_lines = 0;
  return format;
}

const FormatRules& RulesUsed(const EngineProfile& engine, const TableReading& reading, Container container) {
  const bool is_through_serde = engine.family == Family::kSpark && !reading.only_format;
  if (is_through_serde && container == Container::kParquet) return engine.serde_parquet;
  return is_through_serde && container == Container::kOrc ? engine.serde_orc : engine.RulesFor(container);
}

std::optional<Refusal> CheckPartitionList(const BindingContext& context) {
  const FileFormat format = FormatAsRead(context);
  const FormatRules& rules = RulesUsed(context.engine, context.reading, format.container);
  const Fields& listed = DecodingList(context, rules, format.serde);
  const bool is_partition = context.table.IsPartitioned();
  if (is_partition && context.storage.columns->has_derived_types &&
      (context.engine.checks_derived_types || context.engine.derived_types_fail)) {
    return Refusal{Cause::kUnsupported, "it cannot parse the types that Hive 2 left in the partition's columns",
                   "Give the partitions the table's columns; `hivemend plan repair` does that."};
  }
  if (context.engine.family == Family::kHive && format.IsJson() && !SameFields(listed, context.reading.columns)) {
    return Refusal{Cause::kPartitionList, "it cannot convert JSON rows from the partition's columns to the table's"};
  }
  if (rules.partition_list != PartitionList::kCoerces) return std::nullopt;
  const Fields& shown = context.reading.columns;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (!context.engine.checks_unselected_columns && !context.reading.Selects(shown[i].name)) continue;
    const std::optional<std::size_t> found = Find(listed, shown[i], i, ListMatching(context, format, rules));
    if (!found || CanCoerce(PartitionGrid(context.engine, rules), listed[*found].type, shown[i].type)) continue;
    return Refusal{Cause::kPartitionList,
                   WithErrorName(fmt::format("it will not read the partition's {} {} as {} {}", listed[*found].name,
                                             ToString(listed[*found].type), shown[i].name, ToString(shown[i].type)),
                                 context.engine.partition_mismatch_error)};
  }
  return std::nullopt;
}

Binding Bind(const BindingContext& context, const FileTraits& file) {
  const EngineProfile& engine = context.engine;
  Binding binding{.format = FormatAsRead(context),
                  .dialect = engine.text_dialect,
                  .reads_fraction_zero = engine.reads_fraction_zero || context.reading.only_format,
                  .types_csv = engine.types_csv,
                  .calendar = CalendarUsed(engine, file),
                  .zones = ZonesOf(engine, context.reading.only_format.has_value(), file)};
  const std::optional<EngineProfile> steered = SteeredByTable(engine, context.table);
  const FormatRules& rules = RulesUsed(steered ? *steered : engine, context.reading, binding.format.container);
  if (!Admit(context, file, binding)) return binding;
  if (!file.schema) {  // The engine takes the table's format, and the file was opened as its partition declares.
    binding.unknown = "the file is not of its partition's format, and was not read";
    return binding;
  }

  const FileSchema& schema = *file.schema;
  const Fields& own_list = DecodingList(context, rules, binding.format.serde);
  const Fields& shown = context.reading.columns;
  const Fields& listed = IsOnlyChecked(own_list, shown, binding.format, rules) ? shown : own_list;
  binding.matching = ColumnMatching(binding.format, rules);
  if (context.reading.only_format && !engine.pads_char_itself) binding.dialect.pads_char = false;
  if (file.container == Container::kRcFile)
    binding.dialect.overruns_varchar =
        binding.dialect.overruns_varchar || binding.dialect.rc_reader == TextDialect::RcReader::kPresto;
  if (binding.format.serde == Serde::kOrc) {
    if (!schema.named) MatchPositionalOrc(engine, binding);
    if (binding.matching == Matching::kPosition && engine.extra_orc_columns_fail &&
        schema.columns.size() > listed.size()) {
      binding.refusal = {Cause::kExtraColumns, "by position, it refuses a file with more columns than the table",
                         "Add the missing columns to the table, or rewrite the files with column names."};
    }
  }
  if (binding.format.serde == Serde::kRegex && engine.checks_regex_groups && schema.columns.size() != listed.size()) {
    binding.refusal = {Cause::kSerde,
                       fmt::format("input.regex has {} groups for {} columns", schema.columns.size(), listed.size()),
                       "Give input.regex one group for each column."};
  }
  // Any line may have more fields than is usual in its file, so every column of a text table is bound.
  const bool open_ended =
      !binding.format.HasSchema() && !binding.format.IsJson() && file.container != Container::kRcFile;
  const Lookups lookups{ListMatching(context, binding.format, rules), binding.matching,
                        rules.partition_list != PartitionList::kDecodes};
  const Fields text_fields(open_ended ? std::max(listed.size(), context.reading.columns.size()) : 0,
                           {"", {.encoding = Encoding::kText}});
  binding.columns =
      Binder(context, rules, binding)
          .BindFields(context.reading.columns, listed, open_ended ? text_fields : schema.columns, lookups);
  if (binding.refusal) binding.columns.clear();
  return binding;
}

}  // namespace hivemend
