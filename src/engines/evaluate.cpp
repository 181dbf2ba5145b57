#include "engines/evaluate.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/json.h"
#include "engines/calendar.h"
#include "engines/cast.h"
#include "engines/cell_decoder.h"
#include "engines/hive_cell.h"
#include "engines/json_value.h"
#include "engines/rcfile_text.h"
#include "engines/text_cut.h"
#include "engines/text_value.h"
#include "model/partition_name.h"
#include "schema/delimited.h"

namespace hivemend {
namespace {

/// A char with its padding, and a timestamp at the engine's precision.
Value AsShown(const Value& value, const Type& type, const TextDialect& dialect) {
  if (const auto* text = value.If<std::string>(); text != nullptr && type.kind == Kind::kChar && dialect.pads_char) {
    const auto length = static_cast<std::ptrdiff_t>(CountLeadBytes(*text));
    return {*text + std::string(static_cast<std::size_t>(std::max<std::ptrdiff_t>(type.precision - length, 0)), ' ')};
  }
  if (value.If<Timestamp>() == nullptr) return value;
  const Timestamp time = *value.If<Timestamp>();
  std::int64_t unit = 1;
  for (int digit = dialect.timestamp_digits; digit < 9; ++digit) unit *= 10;
  const std::int64_t nanos = (time.nanos + (dialect.rounds_timestamps ? unit / 2 : 0)) / unit * unit;
  return {Timestamp{time.seconds + nanos / kNanosPerSecond, nanos % kNanosPerSecond}};
}

class Evaluator {
 public:
  Evaluator(const Binding& binding, const LeafObserver& observe, ReaderMemory* memory)
      : binding_(binding), observe_(observe), memory_(memory) {}

  Result<Value> Column(const ColumnBinding& column, const Values& stored) const {
    const TextOptions& text = binding_.format.text;
    const std::size_t count = binding_.columns.size();
    if (text.last_column_takes_rest && stored.size() > count && column.source == count - 1)
      return Read(column, {RestOfLine(stored, count - 1)}, 0);
    if (!IsOverrunInLine(column, stored)) return Member(column, stored, 0);
    const std::size_t source = column.source.value_or(0);
    const auto line = std::make_shared<CellBytes>(RestOfLine(stored, source));
    return Read(column, {BufferedBytes{line, 0, ToString(stored[source]).size()}}, 0);
  }

 private:
  std::string RestOfLine(const Values& fields, std::size_t first) const {
    std::string rest = ToString(fields[first]);
    for (const Value& field : std::span(fields).subspan(first + 1))
      rest += binding_.format.text.field_delimiter + ToString(field);
    return rest;
  }

  bool IsOverrunInLine(const ColumnBinding& column, const Values& fields) const {
    return binding_.dialect.overruns_varchar && binding_.format.serde == Serde::kDelimited && column.source &&
           *column.source < fields.size() &&
           OverrunsWhenCut(BytesOf(fields[*column.source]).value_or(""), column.decoded);
  }

  Result<Value> Member(const ColumnBinding& column, const Values& siblings, std::size_t level) const {
    if (!column.fallback.empty()) return ParseJsonValue(column.fallback, column.type, binding_.dialect);
    if (!column.source || *column.source >= siblings.size()) return Value();
    return Read(column, siblings[*column.source], level);
  }

  bool IsNullText(const ColumnBinding& column, const Value& stored) const {
    const std::optional<std::string_view> text = BytesOf(stored);
    if (!text || binding_.format.IsJson() || binding_.format.serde == Serde::kOpenCsv ||
        binding_.format.serde == Serde::kRegex)
      return false;
    return column.stored.encoding == Encoding::kText && *text == binding_.format.text.null_text;
  }

  Result<Value> Read(const ColumnBinding& column, const Value& stored, std::size_t level) const {
    if (stored.IsNull() || IsNullText(column, stored)) return Value();
    // ORC and Avro have room for more days than a Java int, and arithmetic on those would overflow.
    if (const auto* day = stored.If<Date>(); day != nullptr && !std::in_range<std::int32_t>(day->days))
      return Unsupported("a day that overflows int is not modelled");
    Result<Value> value = stored;
    const Type* type = &column.stored;
    for (const Step& step : column.steps) {
      if (!value || value->IsNull()) break;
      value = Apply(column, step, *value, *type, level);
      type = &step.to;
    }
    const bool is_binary_cell = column.stored.encoding == Encoding::kHiveBytes;
    if (observe_ && !column.children.empty() && is_binary_cell && !CellFits(ToString(stored), column.decoded))
      observe_(column, stored, value);
    if (!column.children.empty()) return value && !value->IsNull() ? Nested(column, *value, level) : value;
    const Decimal* number = value ? value->If<Decimal>() : nullptr;
    if (number != nullptr && number->unscaled == 0 && !binding_.reads_fraction_zero && type->precision == type->scale) {
      value = LostZero();
    }
    if (observe_) observe_(column, Original(column, stored), value);
    if (value && column.stored.encoding != Encoding::kText) value = InEnginesCalendar(*value);
    if (value && !value->IsNull()) value = InEnginesZone(column, stored, *value);
    return value.transform([&](const Value& read) { return AsShown(read, column.type, binding_.dialect); });
  }

  /// What Hive 1 makes of a zero that it finds too wide for decimal(p,p).
  Result<Value> LostZero() const {
    if (binding_.format.serde == Serde::kColumnarBinary) return Invalid("it fails on a zero in a decimal(p,p)");
    if (binding_.format.serde == Serde::kParquet) return Unsupported("it returns garbage for a zero in a decimal(p,p)");
    return Value();
  }

  Result<Value> InEnginesZone(const ColumnBinding& column, const Value& stored, const Value& value) const {
    const Serde serde = binding_.format.serde;
    const auto* time = value.If<Timestamp>();
    if (time == nullptr && !column.stored.IsTimestamp()) return value;
    const std::string& zone = binding_.zones.For(column.stored);
    const bool is_kept = time != nullptr && column.stored.IsTimestamp();
    if (is_kept && serde == Serde::kParquet)
      return zone.empty() ? value : InZone(*time, zone).transform([](Timestamp shown) { return Value{shown}; });
    const bool is_wall_clock =
        column.stored.encoding == Encoding::kText
            ? Timestamp::Parse(ReplaceAll(ToString(Original(column, stored)), "T", " ")).has_value()
            : is_kept && serde == Serde::kOrc;
    if (binding_.zones.cluster.empty() || is_wall_clock) return value;
    return Unsupported("outside UTC, this way to a timestamp is not modelled");
  }

  Result<Value> InEnginesCalendar(const Value& value) const {
    constexpr std::int64_t kFirstDayOf1900 = -25'567;
    const auto* time = value.If<Timestamp>();
    const auto* day = value.If<Date>();
    const bool old_day = day != nullptr && day->days < kFirstGregorianDay;
    const bool old_time = time != nullptr && time->Day().days < kFirstDayOf1900;
    if (!binding_.calendar && (old_day || old_time))
      return Invalid("it refuses a very old day that Spark did not write");
    if (time != nullptr && time->Day().days < kFirstGregorianDay)
      return Unsupported("a time before 1582 is not modelled");
    return old_day && binding_.calendar == Calendar::kJulian ? Value{JulianName(*day)} : value;
  }

  /// The stored value without the escapes or quotes of its format.
  Value Original(const ColumnBinding& column, const Value& stored) const {
    if (column.stored.encoding != Encoding::kText) return stored;
    if (binding_.format.IsJson()) return {JsonScalarText(ToString(stored))};
    if (binding_.types_csv && binding_.format.serde == Serde::kOpenCsv &&
        (column.type.kind == Kind::kDate || column.type.IsTimestamp()))
      return ParseAthenaCsvValue(ToString(stored), column.type).value_or(stored);
    return binding_.format.serde == Serde::kOpenCsv
               ? stored
               : Value{Unescape(ToString(stored), binding_.format.text.escape, binding_.dialect.unescapes_line_breaks)};
  }

  Result<Value> Apply(const ColumnBinding& column, const Step& step, const Value& value, const Type& from,
                      std::size_t level) const {
    const FileFormat& format = binding_.format;
    if (step.conversion == Conversion::kDecodeCell)
      return DecodeCell(value, step.to, {binding_.dialect, memory_, column.name, column.steps.size() > 1});
    if (step.conversion != Conversion::kParse) return ApplyStep(step, value, from);
    if (format.serde == Serde::kJson) return ParseJsonValue(ToString(value), step.to, binding_.dialect, format.text);
    if (format.IsJson()) return ParseLenientJsonValue(ToString(value), step.to, format, binding_.dialect);
    if (format.serde == Serde::kRegex) return ParseRegexValue(ToString(value), step.to, binding_.dialect);
    if (format.serde == Serde::kOpenCsv)
      return binding_.types_csv ? ParseAthenaCsvValue(ToString(value), step.to) : value;
    if (format.serde == Serde::kSparkCsv) return ParseSparkCsvValue(ToString(value), step.to);
    const auto* buffered = value.If<BufferedBytes>();
    if (buffered != nullptr && binding_.dialect.overruns_varchar && step.to.IsText() && !format.text.escape)
      return CutWithinBuffer(*buffered, step.to);
    const TextContext context{format.text, binding_.dialect, level};
    return format.serde == Serde::kColumnarText && !step.to.IsNested()
               ? ParseRcFileText(ToString(value), step.to, context)
               : ParseTextValue(ToString(value), step.to, context);
  }

  Result<Values> PartsOf(const ColumnBinding& column, const Value& value, std::size_t level) const {
    if (column.stored.encoding != Encoding::kText)
      return value.If<Values>() != nullptr ? *value.If<Values>() : Values();
    if (binding_.format.IsJson()) return SplitJsonValue(ToString(value), column.decoded);
    HM_ASSIGN(Values parts,
              SplitTextValue(ToString(value), column.decoded, {binding_.format.text, binding_.dialect, level}));
    const bool is_strict =
        binding_.format.serde == Serde::kColumnarText && binding_.dialect.rc_reader == TextDialect::RcReader::kPresto;
    if (!is_strict || column.decoded.kind != Kind::kStruct || parts.size() <= column.decoded.children.size())
      return parts;
    const auto failure = Invalid("a struct has more fields than are declared");
    if (observe_) observe_(column, value, failure);
    return failure;
  }

  Result<Value> WithLeftovers(const ColumnBinding& column, Values elements) const {
    // A nested array has a reused list for each place that it can be in, and those are not told apart here.
    const bool is_column = std::ranges::any_of(binding_.columns, [&](const auto& each) { return &each == &column; });
    if (memory_ == nullptr || memory_->past == ReaderMemory::Past::kSameDirectory || !is_column)
      return Unsupported("it adds to an array what is left of longer ones that it read before");
    // The reader is a row ahead, and fills the objects of the row before this one: those that were just left over.
    Value& last_size = memory_->slots[column.name + "/size"];
    Value& has_shrunk = memory_->slots[column.name + "/shrunk"];
    const std::int64_t size = std::ssize(elements);
    const std::int64_t size_before = last_size.IsNull() ? 0 : std::get<std::int64_t>(last_size.data);
    const bool overwrites_leftovers = !has_shrunk.IsNull() && size > size_before;
    last_size = {size};
    has_shrunk = size < size_before ? Value{true} : Value();
    if (overwrites_leftovers) return Unsupported("it pads a short array with parts of both the rows around it");
    Value& list = memory_->slots[column.name];
    if (const auto* before = list.If<Values>(); before != nullptr && before->size() > elements.size())
      elements.append_range(std::span(*before).subspan(elements.size()));
    list = {std::move(elements)};
    return list;
  }

  Result<Value> Nested(const ColumnBinding& column, const Value& value, std::size_t level) const {
    const Result<Values> parts = PartsOf(column, value, level);
    if (!parts) return std::unexpected(parts.error());
    const Kind kind = column.type.kind;
    const std::size_t below = level + (kind == Kind::kMap ? 2 : 1);
    Values result;
    if (kind == Kind::kStruct) {
      for (const ColumnBinding& field : column.children) {
        HM_ASSIGN(result.emplace_back(), Member(field, *parts, below));
      }
      return Value{std::move(result)};
    }
    if (kind == Kind::kUnion) return Unsupported("engines spell a uniontype each in their own way");
    for (std::size_t i = 0; i < parts->size(); ++i) {
      HM_ASSIGN(result.emplace_back(), Read(column.children[i % column.children.size()], (*parts)[i], below));
      if (kind == Kind::kMap && i % 2 == 0 && result.back().IsNull())
        return Unsupported("engines differ on a NULL map key");
    }
    return column.keeps_leftovers ? WithLeftovers(column, std::move(result)) : Value{std::move(result)};
  }

  const Binding& binding_;
  const LeafObserver& observe_;
  ReaderMemory* memory_;
};

std::optional<Error> FirstObstacle(const std::vector<ColumnBinding>& columns) {
  for (const ColumnBinding& column : columns) {
    if (const Step* step = column.Obstacle(); step != nullptr && step->FailsAtOpen()) {
      return Invalid("column {}: it cannot read {} as {}", column.name, ToString(column.stored), ToString(column.type))
          .error();
    }
    if (column.source && column.stored.kind == Kind::kVoid && column.Obstacle() != nullptr &&
        !column.Obstacle()->Fails())
      return Unsupported("column {}: it is not known how it reads a column of no type", column.name).error();
    if (std::optional<Error> below = FirstObstacle(column.children)) return below;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Error> ObstacleAtOpen(const Binding& binding, const FileTraits& file) {
  for (const DecimalAudit& audit : file.decimals) {
    if (audit.verdict != DecimalAudit::Verdict::kValuesLost) continue;
    const std::optional<std::size_t> damaged = FindField(file.schema->columns, TopLevelName(audit.column));
    if (std::ranges::contains(binding.columns, damaged, &ColumnBinding::source)) {
      return Invalid("column {} holds fewer values than it counts", audit.column).error();
    }
  }
  return FirstObstacle(binding.columns);
}

Result<Value> EvaluateColumn(const Binding& binding, const ColumnBinding& column, const Values& stored,
                             const LeafObserver& observe) {
  return Evaluator(binding, observe, nullptr).Column(column, stored);
}

Result<Values> EvaluateRow(const Binding& binding, const Values& stored, ReaderMemory* memory) {
  const LeafObserver unobserved;
  const Evaluator evaluator(binding, unobserved, memory);
  Values row;
  Status known;  // A column that is not known may come before one that is sure to fail.
  for (const ColumnBinding& column : binding.columns) {
    Result<Value> cell = evaluator.Column(column, stored);
    if (!cell && cell.error().kind == ErrorKind::kInvalid) return Within("column " + column.name, cell.error());
    if (!cell && known) known = Within("column " + column.name, cell.error());
    if (cell && known && binding.format.serde == Serde::kJson && BytesOf(*cell) == kUnreadObject)
      known = Unsupported("column {}: it loses its place in a record at an object that is read as text", column.name);
    if (cell) row.push_back(*std::move(cell));
  }
  HM_TRY(known);
  return row;
}

Result<Value> EvaluatePartitionValue(const BindingContext& context, const std::string& value, const Type& type) {
  const Family family = context.engine.family;
  if (value == kDefaultPartition) {
    const bool shows_name = family == Family::kHive || (family == Family::kSpark && !context.reading.only_format);
    if (shows_name && !type.IsText() && context.engine.rejects_bad_partition_values) {
      return Invalid("it cannot cast the default partition's name to {}", ToString(type));
    }
    return shows_name && type.IsText() ? Value{value} : Value();
  }
  const TextOptions plain;
  HM_ASSIGN(Value parsed, ParseTextValue(value, type, {plain, context.engine.text_dialect, 0}));
  if (parsed.IsNull() && context.engine.rejects_bad_partition_values)
    return Invalid("a partition value is not a valid {}", ToString(type));
  return parsed;
}

}  // namespace hivemend
