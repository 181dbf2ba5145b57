#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/table.h"

namespace hivemend {

/// What holds the rows: what a file's own bytes can tell.
enum class Container : std::uint8_t { kText, kParquet, kOrc, kAvro, kSequence, kRcFile, kUnknown };

/// How a row's bytes become columns.
enum class Serde : std::uint8_t {
  kDelimited,
  kOpenCsv,
  kJson,
  kParquet,
  kOrc,
  kAvro,
  kColumnarText,
  kColumnarBinary,
  kSparkCsv,
  kSparkJson,
  kOpenxJson,
  kRegex,
  kUnknown,
};

/// The serde properties that shape a line of text.
struct TextOptions {
  std::string field_delimiter = "\x01";
  std::string nested_delimiters = "\x02\x03\x04\x05\x06\x07\x08";
  std::optional<char> escape;
  char quote = '"';
  std::string null_text = "\\N";
  bool last_column_takes_rest = false;
  std::int64_t header_lines = 0;
  std::int64_t footer_lines = 0;
  std::string charset;          ///< Empty for UTF-8.
  std::string spelt_delimiter;  ///< As it is declared, where the serde takes only one byte of that.
  Strings timestamp_formats;
  std::string pattern;              ///< RegexSerDe's.
  bool forgives_malformed = false;  ///< A line that is no JSON record is a row of NULLs.
  bool hides_lzo_indexes = false;

  bool operator==(const TextOptions&) const = default;
};

struct FileFormat {
  Container container = Container::kUnknown;
  Serde serde = Serde::kUnknown;
  TextOptions text;

  bool operator==(const FileFormat&) const = default;
  bool IsKnown() const { return container != Container::kUnknown && serde != Serde::kUnknown; }
  bool IsJson() const { return serde == Serde::kJson || serde == Serde::kSparkJson || serde == Serde::kOpenxJson; }
  /// Whether the files carry their own schema.
  bool HasSchema() const { return serde == Serde::kParquet || serde == Serde::kOrc || serde == Serde::kAvro; }
};

/// The format that a storage descriptor declares. Table parameters override the table's serde parameters, and a
/// partition's serde parameters override both. Its serde is unknown if a property steers it in a way that is not
/// modelled.
FileFormat DeclaredFormat(const Table& table, const StorageDescriptor& storage, std::string_view ignored_key = {});

/// The serde that a Parquet or ORC input format needs, if it is paired with the default one for text; else empty.
std::string_view SerdeLacking(const StorageDescriptor& storage);
/// Names that property, or else the serde.
std::string WhyFormatIsUnknown(const Table& table, const StorageDescriptor& storage);
/// The format that Spark's provider and its options declare.
FileFormat ProviderFormat(const Table& table);
/// The format that the files of a partition are really meant to have.
FileFormat IntendedFormat(const Table& table, const StorageDescriptor& storage);

std::string_view NameOf(Container container);
std::string NameOf(const FileFormat& format);

}  // namespace hivemend
