#include "formats/orc/decimal_audit.h"

#include <map>

#include "formats/orc/library.h"

namespace hivemend {
namespace {

using Verdict = DecimalAudit::Verdict;

struct DecimalTally {
  std::uint64_t values = 0;
  std::uint64_t zeros = 0;
  bool inside_value = false;

  /// Each value is one varint, and zero is the single byte 0.
  void Count(std::string_view bytes) {
    for (const char byte : bytes) {
      if (byte == 0 && !inside_value) ++zeros;
      inside_value = !IsAscii(byte);
      if (!inside_value) ++values;
    }
  }
};

bool MayHoldZero(const OrcFooter::Statistics& statistics) {
  const Decimal zero;
  return Decimal::Parse(statistics.least_decimal).value_or(zero).unscaled <= 0 &&
         Decimal::Parse(statistics.greatest_decimal).value_or(zero).unscaled >= 0;
}

Status CountStream(const InputFile& file, const OrcFooter& footer, std::uint64_t offset, std::uint64_t left,
                   DecimalTally& tally) {
  ByteStream bytes([&] {
    const std::uint64_t size = std::min<std::uint64_t>(left, 1 << 20);
    left -= size;
    offset += size;
    return file.Read(offset - size, size);
  });
  return ForEachOrcChunk(bytes, footer, [&](std::string_view chunk) {
    tally.Count(chunk);
    return true;
  });
}

Status CountStreams(const InputFile& file, const OrcFooter& footer, std::map<std::uint64_t, DecimalTally>& tallies) {
  return WithOrcReader(file, [&](orc::Reader& reader) -> Status {
    for (std::uint64_t index = 0; index < reader.getNumberOfStripes(); ++index) {
      const std::unique_ptr<orc::StripeInformation> stripe = reader.getStripe(index);
      for (std::uint64_t i = 0; i < stripe->getNumberOfStreams(); ++i) {
        const std::unique_ptr<orc::StreamInformation> stream = stripe->getStreamInformation(i);
        const auto tally = tallies.find(stream->getColumnId());
        if (tally == tallies.end() || stream->getKind() != orc::StreamKind_DATA) continue;
        HM_TRY(CountStream(file, footer, stream->getOffset(), stream->getLength(), tally->second));
      }
    }
    return {};
  });
}

}  // namespace

bool HasDroppingWriter(const OrcFooter& footer) {
  return footer.writer_id == orc::ORC_JAVA_WRITER && footer.writer_version < orc::WriterVersion_HIVE_13083;
}

Result<std::uint64_t> CountStoredDecimals(const InputFile& file, const OrcFooter& footer, std::uint64_t offset,
                                          std::uint64_t length) {
  DecimalTally tally;
  HM_TRY(CountStream(file, footer, offset, length, tally));
  return tally.values;
}

Status AuditDecimals(const InputFile& file, const OrcFooter& footer, const CachedSchema& schema, FileFacts& facts) {
  const bool drops = HasDroppingWriter(footer);
  std::map<std::uint64_t, DecimalTally> tallies;
  for (std::size_t id = 0; id < std::min(schema.parts.size(), footer.statistics.size()); ++id) {
    const Type& type = schema.parts[id].type;
    const OrcFooter::Statistics& statistics = footer.statistics[id];
    if (type.kind != Kind::kDecimal) continue;
    const bool all_fraction = type.precision == type.scale;
    const bool counted = statistics.values > 0;
    if (counted &&
        (drops ? all_fraction || statistics.least_decimal.empty() : all_fraction && MayHoldZero(statistics))) {
      tallies[id] = {};
    }
    if (drops && all_fraction && statistics.has_null) {
      facts.traits.decimals.push_back({schema.parts[id].path, Verdict::kMaybeLostZeros});
    }
  }
  if (tallies.empty()) return {};
  HM_TRY(CountStreams(file, footer, tallies));
  for (const auto& [id, tally] : tallies) {
    const std::uint64_t counted = footer.statistics[id].values.value_or(0);
    if (drops && tally.values < counted) {
      facts.traits.decimals.push_back({schema.parts[id].path, Verdict::kValuesLost});
      facts.counts.decimals_counted += counted;
      facts.counts.decimals_lost += counted - tally.values;
    } else if (tally.zeros > 0) {
      facts.traits.decimals.push_back({schema.parts[id].path, Verdict::kHoldsZeros});
    }
  }
  return {};
}

}  // namespace hivemend
