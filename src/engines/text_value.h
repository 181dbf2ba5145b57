#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "model/file_format.h"
#include "types/value.h"

namespace hivemend {

struct TextContext {
  const TextOptions& options;
  const TextDialect& dialect;
  std::size_t level = 0;  ///< Which of the nested delimiters separates this value's parts.
};

/// A field of delimited text as a value of `type`; NULL where it does not parse.
Result<Value> ParseTextValue(std::string_view field, const Type& type, const TextContext& context);
/// The raw fields of an array's elements, a map's keys and values, or a struct's fields.
Result<Values> SplitTextValue(std::string_view field, const Type& type, const TextContext& context);
/// What one of RegexSerDe's groups matched.
Result<Value> ParseRegexValue(std::string_view field, const Type& type, const TextDialect& dialect);

/// A field for Spark's own CSV reader, of which only clean values are modelled.
Result<Value> ParseSparkCsvValue(std::string_view field, const Type& type);

/// A field of OpenCSVSerde in Athena, which fails on an empty number, and takes dates and times only as numbers.
Result<Value> ParseAthenaCsvValue(std::string_view field, const Type& type);

}  // namespace hivemend
