#include "engines/evaluate.h"

#include <algorithm>

#include "base/json_slices.h"
#include "engines/calendar.h"
#include "engines/cast.h"
#include "engines/hive_cell.h"
#include "engines/json_value.h"
#include "engines/text_value.h"
#include "model/delimited.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

bool IsCleanlySpelt(const std::string& text, const Value& parsed) {
  return SameMeaning({text}, parsed) && (parsed.If<std::int64_t>() == nullptr || !text.contains('.'));
}

/// A char with its padding, and a timestamp at the engine's precision.
Value AsShown(const Value& value, const Type& type, const TextDialect& dialect) {
  if (const auto* text = value.If<std::string>(); text != nullptr && type.kind == Kind::kChar && dialect.pads_char) {
    const auto length = std::ranges::count_if(*text, [](char c) { return (c & 0xC0) != 0x80; });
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
  Evaluator(const Binding& binding, const LeafObserver& observe) : binding_(binding), observe_(observe) {}

  Result<Value> Member(const ColumnBinding& column, const Values& siblings, std::size_t level) const {
    if (!column.fallback.empty()) return ParseJsonValue(column.fallback, column.type, binding_.dialect);
    if (!column.source || *column.source >= siblings.size()) return Value();
    return Read(column, siblings[*column.source], level);
  }

 private:
  bool IsNullText(const ColumnBinding& column, const Value& stored) const {
    const auto* text = stored.If<std::string>();
    if (text == nullptr || binding_.format.IsJson() || binding_.format.serde == Serde::kOpenCsv) return false;
    return column.stored.encoding == Encoding::kText && *text == binding_.format.text.null_text;
  }

  Result<Value> Read(const ColumnBinding& column, const Value& stored, std::size_t level) const {
    if (stored.IsNull() || IsNullText(column, stored)) return Value();
    Result<Value> value = stored;
    const Type* type = &column.stored;
    for (const Step& step : column.steps) {
      if (!value || value->IsNull()) break;
      value = Apply(step, *value, *type, level);
      type = &step.to;
    }
    if (!column.children.empty()) return value && !value->IsNull() ? Nested(column, *value, level) : value;
    const Decimal* number = value ? value->If<Decimal>() : nullptr;
    if (number != nullptr && number->unscaled == 0 && !binding_.reads_fraction_zero && type->precision == type->scale) {
      value = LostZero();
    }
    if (observe_) observe_(column, Original(column, stored), value);
    if (value && column.stored.encoding != Encoding::kText) value = InEnginesCalendar(*value);
    return value.transform([&](const Value& read) { return AsShown(read, column.type, binding_.dialect); });
  }

  /// What Hive 1 makes of a zero that it finds too wide for decimal(p,p).
  Result<Value> LostZero() const {
    if (binding_.format.serde == Serde::kColumnarBinary) return Invalid("it fails on a zero in a decimal(p,p)");
    if (binding_.format.serde == Serde::kParquet) return Unsupported("it returns garbage for a zero in a decimal(p,p)");
    return Value();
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
    return binding_.format.serde == Serde::kOpenCsv
               ? stored
               : Value{Unescape(ToString(stored), binding_.format.text.escape, binding_.dialect.unescapes_line_breaks)};
  }

  Result<Value> Apply(const Step& step, const Value& value, const Type& from, std::size_t level) const {
    const FileFormat& format = binding_.format;
    if (step.conversion == Conversion::kDecodeCell) return DecodeHiveCell(ToString(value), step.to, binding_.dialect);
    if (step.conversion != Conversion::kParse) return ApplyStep(step, value, from);
    if (format.IsJson()) {
      Result<Value> parsed = ParseJsonValue(ToString(value), step.to, binding_.dialect);
      if (!parsed && format.serde == Serde::kSparkJson)
        parsed.error().kind = ErrorKind::kUnsupported;  // It has modes of its own.
      return parsed;
    }
    if (format.serde == Serde::kOpenCsv) return value;
    if (format.serde == Serde::kSparkCsv) return ParseSparkCsvValue(ToString(value), step.to);
    Result<Value> parsed = ParseTextValue(ToString(value), step.to, {format.text, binding_.dialect, level});
    const bool own_parser = format.serde == Serde::kColumnarText && binding_.dialect.own_rcfile_reader;
    if (own_parser && parsed && !step.to.IsText() && step.to.kind != Kind::kBinary &&
        !IsCleanlySpelt(ToString(value), *parsed)) {
      return Unsupported("its RCFile reader is modelled only for cleanly spelt values");
    }
    return parsed;
  }

  Result<Value> Nested(const ColumnBinding& column, const Value& value, std::size_t level) const {
    Result<Values> parts = value.If<Values>() != nullptr ? *value.If<Values>() : Values();
    if (column.stored.encoding == Encoding::kText) {
      parts = binding_.format.IsJson()
                  ? SplitJsonValue(ToString(value), column.decoded)
                  : SplitTextValue(ToString(value), column.decoded, {binding_.format.text, binding_.dialect, level});
    }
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
    return Value{std::move(result)};
  }

  const Binding& binding_;
  const LeafObserver& observe_;
};

std::optional<Error> FirstObstacle(const std::vector<ColumnBinding>& columns) {
  for (const ColumnBinding& column : columns) {
    if (const Step* step = column.Obstacle(); step != nullptr && step->FailsAtOpen()) {
      return Invalid("column {}: it cannot read {} as {}", column.name, ToString(column.stored), ToString(column.type))
          .error();
    }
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
  const std::size_t count = binding.columns.size();
  if (!binding.format.text.last_column_takes_rest || stored.size() <= count) {
    return Evaluator(binding, observe).Member(column, stored, 0);
  }
  Values joined = stored;
  for (std::size_t i = count; i < stored.size(); ++i) {
    joined[count - 1] = {ToString(joined[count - 1]) + binding.format.text.field_delimiter + ToString(stored[i])};
  }
  return Evaluator(binding, observe).Member(column, joined, 0);
}

Result<Values> EvaluateRow(const Binding& binding, const Values& stored) {
  Values row;
  for (const ColumnBinding& column : binding.columns) {
    Result<Value> cell = EvaluateColumn(binding, column, stored);
    if (!cell) return Within("column " + column.name, cell.error());
    row.push_back(*std::move(cell));
  }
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
