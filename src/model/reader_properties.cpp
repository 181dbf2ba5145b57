#include "model/reader_properties.h"

#include <algorithm>
#include <array>
#include <climits>

#include "model/table_kind.h"

namespace hivemend {
namespace {

enum class ReaderKind : std::uint8_t { kAll, kParquet, kOrc, kAvro, kText };

enum class Standing : std::uint8_t {
  kHarmless,         ///< It steers only writers, speed or memory.
  kModelled,         ///< On a table or any serde.
  kModelledOnTable,  ///< On a table or its own serde.
  kUnknown,
};

struct Property {
  std::string_view start;
  Standing standing;
  ReaderKind readers = ReaderKind::kAll;
};

using enum Standing;

/// The first whose start a key has decides, so each name space comes after its exceptions.
constexpr auto kProperties = std::to_array<Property>({
    {"parquet.column.index.access", kModelledOnTable, ReaderKind::kParquet},
    {"parquet.compress", kHarmless},
    {"parquet.block.", kHarmless},
    {"parquet.page.", kHarmless},
    {"parquet.dictionary.", kHarmless},
    {"parquet.enable.", kHarmless},
    {"parquet.writer.", kHarmless},
    {"parquet.bloom.filter.", kHarmless},
    {"parquet.summary.", kHarmless},
    {"parquet.memory.", kHarmless},
    {"parquet.statistics.truncate.", kHarmless},
    {"parquet.columnindex.truncate.", kHarmless},
    {"parquet.", kUnknown, ReaderKind::kParquet},
    {"hive.parquet.", kUnknown, ReaderKind::kParquet},

    {"orc.force.positional.evolution.", kUnknown, ReaderKind::kOrc},
    {"orc.force.positional.evolution", kModelledOnTable, ReaderKind::kOrc},
    {"orc.column.index.access", kModelledOnTable, ReaderKind::kOrc},
    {"orc.compress", kHarmless},
    {"orc.stripe.", kHarmless},
    {"orc.block.", kHarmless},
    {"orc.buffer.size", kHarmless},
    {"orc.row.index.stride", kHarmless},
    {"orc.row.batch.size", kHarmless},
    {"orc.rows.between.", kHarmless},
    {"orc.create.index", kHarmless},
    {"orc.bloom.filter.", kHarmless},
    {"orc.dictionary.", kHarmless},
    {"orc.column.encoding.", kHarmless},
    {"orc.encoding.strategy", kHarmless},
    {"orc.write.", kHarmless},
    {"orc.memory.", kHarmless},
    {"orc.", kUnknown, ReaderKind::kOrc},
    {"hive.orc.", kUnknown, ReaderKind::kOrc},

    // A partition's own Avro schema gives way to the table's.
    {"avro.schema.literal", kHarmless},
    {"avro.schema.url", kHarmless},
    {"avro.schema.name", kHarmless},
    {"avro.schema.doc", kHarmless},
    {"avro.output.", kHarmless},
    {"avro.compress", kHarmless},
    {"avro.mapred.", kHarmless},
    {"avro.", kUnknown, ReaderKind::kAvro},
    {"hive.avro.", kUnknown, ReaderKind::kAvro},

    {"field.delim", kModelled, ReaderKind::kText},
    {"collection.delim", kModelled, ReaderKind::kText},
    {"colelction.delim", kModelled, ReaderKind::kText},
    {"mapkey.delim", kModelled, ReaderKind::kText},
    {"escape.delim", kModelled, ReaderKind::kText},
    {"separatorChar", kModelled, ReaderKind::kText},
    {"quoteChar", kModelled, ReaderKind::kText},
    {"escapeChar", kModelled, ReaderKind::kText},
    {"serialization.format", kModelled, ReaderKind::kText},
    {"serialization.null.format", kModelled, ReaderKind::kText},
    {"serialization.encoding", kModelled, ReaderKind::kText},
    {"serialization.last.column.takes.rest", kModelled, ReaderKind::kText},
    {"skip.header.line.count", kModelled, ReaderKind::kText},
    {"skip.footer.line.count", kModelled, ReaderKind::kText},
    {"serialization.ddl", kHarmless},
    {"serialization.lib", kHarmless},
    {"serialization.escape.crlf", kHarmless},
    {"hive.serialization.extend.", kHarmless},
    {"serialization.", kUnknown, ReaderKind::kText},
    {"hive.serialization.", kUnknown, ReaderKind::kText},
    {"hive.lazysimple.", kUnknown, ReaderKind::kText},
    {"textinputformat.", kUnknown, ReaderKind::kText},
    {"timestamp.formats", kModelled, ReaderKind::kText},
    {"input.regex", kModelled, ReaderKind::kText},
    {"ignore.malformed.json", kModelled, ReaderKind::kText},
    {"mapping.", kModelledOnTable, ReaderKind::kText},
    {"case.insensitive", kUnknown, ReaderKind::kText},
    {"dots.in.keys", kUnknown, ReaderKind::kText},
    {"impala.disable.recursive.listing", kModelledOnTable},
    {"json.binary.format", kUnknown, ReaderKind::kText},
    {"text.ignore.extra.fields", kUnknown, ReaderKind::kText},

    {"mapreduce.output.", kHarmless},
    {"mapreduce.map.", kHarmless},
    {"mapreduce.reduce.", kHarmless},
    {"mapreduce.job.", kHarmless},
    {"mapreduce.fileoutputcommitter.", kHarmless},
    {"mapreduce.input.fileinputformat.split.", kHarmless},
    {"mapred.output.", kHarmless},
    {"mapred.compress.", kHarmless},
    {"mapred.max.split.", kHarmless},
    {"mapred.min.split.", kHarmless},
    {"mapred.reduce.", kHarmless},
    {"mapred.job.", kHarmless},
    {"mapreduce.", kUnknown},
    {"mapred.", kUnknown},
    {"hive.input.", kUnknown},
    {"io.compression.codecs", kUnknown},
});

/// The options of Spark's own readers that are not modelled, in lower case, each with the value that changes nothing.
constexpr auto kSparkOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"pathglobfilter", "*"},
    {"recursivefilelookup", "false"},
    {"modifiedbefore", ""},
    {"modifiedafter", ""},
    {"ignorecorruptfiles", "false"},
    {"datetimerebasemode", "exception"},
    {"int96rebasemode", "exception"},
    {"avroschema", ""},
    {"positionalfieldmatching", "false"},
    {"encoding", "utf-8"},
    {"charset", "utf-8"},
    {"linesep", ""},
    {"comment", ""},
    {"mode", "permissive"},
    {"dateformat", "yyyy-mm-dd"},
    {"timestampformat", ""},
    {"emptyvalue", ""},
    {"nanvalue", "nan"},
    {"ignoreleadingwhitespace", "false"},
    {"ignoretrailingwhitespace", "false"},
    {"unescapedquotehandling", "stop_at_delimiter"},
});

const Property* PropertyOf(std::string_view key) {
  if (key.empty()) return nullptr;
  static const auto by_initial = [] {
    std::array<std::vector<const Property*>, UCHAR_MAX + 1> lists;
    for (const Property& each : kProperties) lists.at(static_cast<unsigned char>(each.start[0])).push_back(&each);
    return lists;
  }();
  for (const Property* each : by_initial.at(static_cast<unsigned char>(key[0]))) {
    if (key.starts_with(each->start)) return each;
  }
  return nullptr;
}

Standing StandingOf(std::string_view key, Container container) {
  const ReaderKind readers = container == Container::kParquet ? ReaderKind::kParquet
                             : container == Container::kOrc   ? ReaderKind::kOrc
                             : container == Container::kAvro  ? ReaderKind::kAvro
                                                              : ReaderKind::kText;
  const Property* property = PropertyOf(key);
  return property != nullptr && (property->readers == ReaderKind::kAll || property->readers == readers)
             ? property->standing
             : kHarmless;
}

}  // namespace

bool SteersReader(std::string_view key) {
  const Property* property = PropertyOf(key);
  return property != nullptr && property->standing != kHarmless;
}

bool IsKnownReaderProperty(std::string_view key) {
  const Property* property = PropertyOf(key);
  return property != nullptr && property->standing != kUnknown;
}

Strings SteeringKeyStarts() {
  Strings starts;
  for (const Property& property : kProperties) AddOnce(starts, property.start.substr(0, 3));
  return starts;
}

std::string_view TableProperty(const Table& table, std::string_view key) {
  return Lookup(table.parameters.contains(key) ? table.parameters : table.storage->serde_parameters, key);
}

std::string UnknownProperty(const Table& table, const StorageDescriptor& storage, Container container) {
  for (const Parameters* properties : {&table.parameters, &table.storage->serde_parameters}) {
    for (const auto& [key, value] : *properties) {
      if (StandingOf(key, container) == kUnknown) return key;
    }
  }
  for (const auto& [key, value] : storage.serde_parameters) {
    const Standing standing = StandingOf(key, container);
    const bool is_own = &storage != table.storage.get() && value != TableProperty(table, key);
    if (standing == kUnknown || (standing == kModelledOnTable && is_own)) return key;
  }
  // Hive obeys a partition's parameters, and other engines do not.
  for (const auto& [key, value] : storage.partition_properties) {
    const std::string_view usual =
        storage.serde_parameters.contains(key) ? Lookup(storage.serde_parameters, key) : TableProperty(table, key);
    if (StandingOf(key, container) != kHarmless && value != usual) return key;
  }
  if (SparkProvider(table).empty()) return "";
  for (const auto& [key, value] : table.storage->serde_parameters) {
    const auto* const option =
        std::ranges::find(kSparkOptions, Lower(key), &decltype(kSparkOptions)::value_type::first);
    if (option != kSparkOptions.end() && Lower(value) != option->second) return key;
  }
  return "";
}

}  // namespace hivemend
