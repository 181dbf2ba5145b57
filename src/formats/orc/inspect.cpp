#include <array>

#include "formats/orc/library.h"
#include "formats/orc/orc.h"

namespace hivemend {
namespace {

template <typename Statistics, typename Convert>
void ReadBounds(const orc::ColumnStatistics& any, std::pair<Value, Value>& bounds, Convert convert) {
  const auto* statistics = dynamic_cast<const Statistics*>(&any);
  if (statistics == nullptr || !statistics->hasMinimum() || !statistics->hasMaximum()) return;
  bounds = {Value{convert(statistics->getMinimum())}, Value{convert(statistics->getMaximum())}};
}

std::pair<Value, Value> Bounds(const orc::ColumnStatistics& statistics) {
  std::pair<Value, Value> bounds;
  if (statistics.getNumberOfValues() == 0) return bounds;
  ReadBounds<orc::IntegerColumnStatistics>(statistics, bounds, std::identity());
  ReadBounds<orc::DoubleColumnStatistics>(statistics, bounds, std::identity());
  ReadBounds<orc::StringColumnStatistics>(statistics, bounds, std::identity());
  ReadBounds<orc::DateColumnStatistics>(statistics, bounds, [](std::int32_t days) { return Date{days}; });
  ReadBounds<orc::TimestampColumnStatistics>(statistics, bounds,
                                             [](std::int64_t millis) { return Timestamp::FromUnits(millis, 1000); });
  ReadBounds<orc::DecimalColumnStatistics>(
      statistics, bounds, [](const orc::Decimal& bound) { return ToDecimal(bound.value, bound.scale); });
  return bounds;
}

Json StatisticsReport(const orc::Reader& reader, const CachedSchema& schema) {
  const std::unique_ptr<orc::Statistics> all = reader.getStatistics();
  Json::Array columns;
  for (std::uint32_t id = 1; id < std::min<std::size_t>(all->getNumberOfColumns(), schema.parts.size()); ++id) {
    const orc::ColumnStatistics& statistics = *all->getColumnStatistics(id);
    const CachedSchema::Part& part = schema.parts[id];
    const auto [least, greatest] = Bounds(statistics);
    columns.emplace_back(Json::Object{{"id", id},
                                      {"column", part.path},
                                      {"values", statistics.getNumberOfValues()},
                                      {"has_null", statistics.hasNull()},
                                      {"min", ToJson(least, part.type)},
                                      {"max", ToJson(greatest, part.type)}});
  }
  return columns;
}

/// As the format's specification and orcfiledump name it.
std::string StreamName(orc::StreamKind kind) {
  constexpr std::array kNames{"PRESENT",   "DATA",      "LENGTH",       "DICTIONARY_DATA",  "DICTIONARY_COUNT",
                              "SECONDARY", "ROW_INDEX", "BLOOM_FILTER", "BLOOM_FILTER_UTF8"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames.at(index) : std::to_string(index);
}

Json StripeReport(const orc::StripeInformation& stripe, const CachedSchema& schema) {
  Json::Array streams;
  for (std::uint64_t i = 0; i < stripe.getNumberOfStreams(); ++i) {
    const std::unique_ptr<orc::StreamInformation> stream = stripe.getStreamInformation(i);
    const std::uint64_t id = stream->getColumnId();
    streams.emplace_back(Json::Object{{"id", id},
                                      {"column", schema.parts.at(id).path},
                                      {"kind", StreamName(stream->getKind())},
                                      {"encoding", orc::columnEncodingKindToString(stripe.getColumnEncoding(id))},
                                      {"offset", stream->getOffset()},
                                      {"length", stream->getLength()}});
  }
  return Json::Object{{"rows", stripe.getNumberOfRows()},
                      {"offset", stripe.getOffset()},
                      {"length", stripe.getLength()},
                      {"writer_zone", Json::StringOrNull(stripe.getWriterTimezone())},
                      {"streams", std::move(streams)}};
}

}  // namespace

Result<bool> OrcUsesDictionary(const InputFile& file, std::size_t column) {
  bool found = false;
  HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) {
    const orc::Type& root = reader.getType();
    const std::uint64_t id = root.getKind() == orc::STRUCT ? root.getSubtype(column)->getColumnId() : 0;
    for (std::uint64_t i = 0; i < reader.getNumberOfStripes() && !found; ++i) {
      const orc::ColumnEncodingKind kind = reader.getStripe(i)->getColumnEncoding(id);
      found = kind == orc::ColumnEncodingKind_DICTIONARY || kind == orc::ColumnEncodingKind_DICTIONARY_V2;
    }
    return Status();
  }));
  return found;
}

Status InspectOrc(const InputFile& file, Json& report) {
  return WithOrcReader(file, [&](orc::Reader& reader) {
    const CachedSchema schema = ConvertOrcSchema(reader.getType());
    Json::Object metadata;
    for (const std::string& key : reader.getMetadataKeys()) metadata.emplace_back(key, reader.getMetadataValue(key));
    report.Set("file_version", reader.getFormatVersion().toString())
        .Set("software", reader.getSoftwareVersion())
        .Set("metadata", std::move(metadata))
        .Set("statistics", StatisticsReport(reader, schema));
    Json::Array stripes;
    for (std::uint64_t i = 0; i < reader.getNumberOfStripes(); ++i)
      stripes.push_back(StripeReport(*reader.getStripe(i), schema));
    report.Set("stripes", std::move(stripes));
    return Status();
  });
}

}  // namespace hivemend
