#include "formats/orc/loose_days.h"

#include "types/datetime.h"

namespace hivemend {
namespace {

enum DayField : std::uint8_t { kLeastDay = 1, kEntryStatistics = 2, kDateStatistics = 7 };

}  // namespace

std::string WithLooseDays(std::string_view statistics) {
  // Enough for 8,000 years before the common era.
  constexpr std::int64_t kSlack = 64;
  ProtoWriter loosened;
  loosened.AllBut({kDateStatistics}, statistics);
  for (const std::string_view days : ProtoParts(statistics, kDateStatistics)) {
    ProtoWriter bounds;
    ForEachField(days, [&](const ProtoField& bound) {
      std::int64_t day = ByteCursor::Unzigzag(bound.number);
      if (day < kFirstGregorianDay)
        day = std::max<std::int64_t>(day + (bound.id == kLeastDay ? -kSlack : kSlack), INT32_MIN);
      bounds.Number(bound.id, static_cast<std::uint64_t>(day < 0 ? -2 * day - 1 : 2 * day));
    });
    loosened.Part(kDateStatistics, bounds.bytes());
  }
  return loosened.bytes();
}

Result<std::string> IndexWithLooseDays(const OrcStream& index, const OrcFooter& summary) {
  HM_ASSIGN(std::string stored, index.file->Read(index.offset, index.length));
  HM_ASSIGN(const std::string plain, DecompressOrcMessage(std::move(stored), summary));
  ProtoWriter entries;
  for (const std::string_view entry : ProtoParts(plain, orc_field::kEach)) {
    ProtoWriter loosened;
    loosened.AllBut({kEntryStatistics}, entry);
    for (const std::string_view statistics : ProtoParts(entry, kEntryStatistics))
      loosened.Part(kEntryStatistics, WithLooseDays(statistics));
    entries.Part(orc_field::kEach, loosened.bytes());
  }
  return StoredOrcMessage(entries.bytes(), summary);
}

}  // namespace hivemend
