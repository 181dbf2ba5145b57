#include "model/file_format.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/unicode.h"
#include "model/reader_properties.h"
#include "model/table_kind.h"

namespace hivemend {
namespace {

std::string_view ClassName(std::string_view qualified) { return qualified.substr(qualified.rfind('.') + 1); }

Container ContainerOf(std::string_view input_format) {
  const std::string_view name = ClassName(input_format);
  if (name == "TextInputFormat" || name == "DeprecatedLzoTextInputFormat") return Container::kText;
  if (name == "MapredParquetInputFormat" || name == "DeprecatedParquetInputFormat") return Container::kParquet;
  if (name == "OrcInputFormat") return Container::kOrc;
  if (name == "AvroContainerInputFormat") return Container::kAvro;
  if (name == "SequenceFileInputFormat") return Container::kSequence;
  return name == "RCFileInputFormat" ? Container::kRcFile : Container::kUnknown;
}

Serde SerdeOf(std::string_view serde, Container container) {
  const std::string_view name = ClassName(serde);
  switch (container) {
    case Container::kParquet: return name == "ParquetHiveSerDe" ? Serde::kParquet : Serde::kUnknown;
    case Container::kOrc: return name == "OrcSerde" ? Serde::kOrc : Serde::kUnknown;
    case Container::kAvro: return name == "AvroSerDe" ? Serde::kAvro : Serde::kUnknown;
    case Container::kRcFile:
      if (name == "ColumnarSerDe") return Serde::kColumnarText;
      return name == "LazyBinaryColumnarSerDe" ? Serde::kColumnarBinary : Serde::kUnknown;
    default:
      if (name == "LazySimpleSerDe" || name == "MultiDelimitSerDe") return Serde::kDelimited;
      if (name == "OpenCSVSerde") return Serde::kOpenCsv;
      if (name == "RegexSerDe") return Serde::kRegex;
      if (serde == "org.openx.data.jsonserde.JsonSerDe") return Serde::kOpenxJson;
      return name == "JsonSerDe" && serde.starts_with("org.apache.") ? Serde::kJson : Serde::kUnknown;
  }
}

/// Hive takes a delimiter that reads as a number for that byte, and otherwise the low byte of its first character.
std::optional<char> DelimiterByte(std::string_view value) {
  if (value.empty()) return std::nullopt;
  const std::optional<std::int64_t> number = ParseInteger(value);
  if (number && *number >= -128 && *number <= 127) return static_cast<char>(*number);
  return IsUtf8(value) ? static_cast<char>(CodePointsOf(FirstCharacters(value, 1))[0]) : value[0];
}

/// Within Java's int, so that sums of these cannot overflow.
std::int64_t LineCount(std::string_view value) {
  return std::clamp<std::int64_t>(ParseInteger(value).value_or(0), INT32_MIN, INT32_MAX);
}

TextOptions DelimitedOptions(const Parameters& properties, bool multi_character) {
  const auto byte = [&](std::string_view key, std::string_view fallback_key) {
    return DelimiterByte(Lookup(properties, properties.contains(key) ? key : fallback_key));
  };
  TextOptions options;
  options.field_delimiter = {byte("field.delim", "serialization.format").value_or('\x01')};
  const std::string_view spelt = Lookup(properties, "field.delim");
  if (multi_character && !spelt.empty()) options.field_delimiter = spelt;
  if (!multi_character && spelt.size() > 1 && !ParseInteger(spelt)) options.spelt_delimiter = spelt;
  for (const std::string_view format : Split(Lookup(properties, "timestamp.formats"), ',')) {
    if (!format.empty()) options.timestamp_formats.emplace_back(format);
  }
  options.nested_delimiters[0] = byte("collection.delim", "colelction.delim").value_or('\x02');  // Misspelt before 3.0.
  options.nested_delimiters[1] = byte("mapkey.delim", "").value_or('\x03');
  if (properties.contains("escape.delim")) options.escape = byte("escape.delim", "").value_or('\\');
  if (properties.contains("serialization.null.format"))
    options.null_text = Lookup(properties, "serialization.null.format");
  options.last_column_takes_rest = IsTrue(properties, "serialization.last.column.takes.rest");

  return options;
}

TextOptions CsvOptions(std::string_view separator, std::string_view quote, std::string_view escape) {
  TextOptions options;
  options.field_delimiter = separator.empty() ? "," : separator == "\\t" ? "\t" : separator.substr(0, 1);
  options.quote = quote.empty() ? '"' : quote[0];
  options.escape = escape.empty() || escape == "\"" ? '\\' : escape[0];
  return options;
}

FileFormat FormatOfProvider(const Table& table) {
  const std::string provider = SparkProvider(table);
  if (provider == "parquet") return {Container::kParquet, Serde::kParquet};
  if (provider == "orc") return {Container::kOrc, Serde::kOrc};
  if (provider == "avro") return {Container::kAvro, Serde::kAvro};
  Parameters options;
  for (const auto& [key, value] : table.storage->serde_parameters) options[Lower(key)] = value;
  if (IsTrue(options, "multiline")) return {};
  if (provider == "json") return {Container::kText, Serde::kSparkJson, {.forgives_malformed = true}};
  if (provider != "csv") return {};
  FileFormat format{Container::kText, Serde::kSparkCsv,
                    CsvOptions(Lookup(options, options.contains("sep") ? "sep" : "delimiter"), Lookup(options, "quote"),
                               Lookup(options, "escape"))};
  format.text.null_text = Lookup(options, "nullvalue");
  format.text.header_lines = IsTrue(options, "header") ? 1 : 0;
  return format;
}

}  // namespace

FileFormat DeclaredFormat(const Table& table, const StorageDescriptor& storage, std::string_view ignored_key) {
  FileFormat format{.container = ContainerOf(storage.input_format)};
  if (UnknownProperty(table, storage, format.container).empty())
    format.serde = SerdeOf(storage.serde, format.container);
  if (format.HasSchema()) return format;
  Parameters properties = &storage == table.storage.get() ? Parameters() : storage.serde_parameters;
  properties.insert(table.parameters.begin(), table.parameters.end());
  properties.insert(table.storage->serde_parameters.begin(), table.storage->serde_parameters.end());
  properties.erase(std::string(ignored_key));
  format.text = format.serde == Serde::kOpenCsv
                    ? CsvOptions(Lookup(properties, "separatorChar"), Lookup(properties, "quoteChar"),
                                 Lookup(properties, "escapeChar"))
                    : DelimitedOptions(properties, storage.serde.ends_with("MultiDelimitSerDe"));
  const std::string charset = Upper(Lookup(properties, "serialization.encoding"));
  if (charset != "UTF-8" && charset != "UTF8") format.text.charset = charset;
  if (format.serde == Serde::kRegex)
    format.text.pattern = fmt::format("{}{}", IsTrue(properties, "input.regex.case.insensitive") ? "(?i)" : "",
                                      Lookup(properties, "input.regex"));
  format.text.forgives_malformed = format.serde == Serde::kOpenxJson && IsTrue(properties, "ignore.malformed.json");
  format.text.hides_lzo_indexes = storage.input_format.ends_with("LzoTextInputFormat");
  format.text.header_lines = LineCount(Lookup(properties, "skip.header.line.count"));
  format.text.footer_lines = LineCount(Lookup(properties, "skip.footer.line.count"));
  return format;
}

FileFormat ProviderFormat(const Table& table) {
  const FileFormat format = FormatOfProvider(table);
  return UnknownProperty(table, *table.storage, format.container).empty() ? format : FileFormat();
}

std::string_view SerdeLacking(const StorageDescriptor& storage) {
  if (ClassName(storage.serde) != "LazySimpleSerDe") return "";
  const Container container = ContainerOf(storage.input_format);
  if (container == Container::kOrc) return "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
  return container == Container::kParquet ? "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe" : "";
}

std::string WhyFormatIsUnknown(const Table& table, const StorageDescriptor& storage) {
  const Container container =
      KindOf(table) == TableKind::kSparkOnly ? FormatOfProvider(table).container : ContainerOf(storage.input_format);
  if (const std::string key = UnknownProperty(table, storage, container); !key.empty())
    return fmt::format("the property {} changes how its files are read, in a way that is not modelled", key);
  return fmt::format("files of the serde {} over {} are not modelled", storage.serde, storage.input_format);
}

FileFormat IntendedFormat(const Table& table, const StorageDescriptor& storage) {
  return KindOf(table) == TableKind::kSparkOnly ? ProviderFormat(table) : DeclaredFormat(table, storage);
}

std::string_view NameOf(Container container) {
  constexpr std::array kNames{"text", "parquet", "orc", "avro", "sequencefile", "rcfile", "unknown"};
  return kNames.at(std::to_underlying(container));
}

std::string NameOf(const FileFormat& format) {
  if (format.IsJson()) return "json";
  if (format.serde == Serde::kOpenCsv || format.serde == Serde::kSparkCsv) return "csv";
  return std::string(NameOf(format.container));
}

}  // namespace hivemend
