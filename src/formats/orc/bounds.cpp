#include "formats/orc/library.h"
#include "formats/orc/orc.h"

namespace hivemend {
std::pair<Value, Value> OrcNumberBounds(const orc::ColumnStatistics& statistics) {
  if (const auto* whole = dynamic_cast<const orc::IntegerColumnStatistics*>(&statistics);
      whole != nullptr && whole->hasMinimum() && whole->hasMaximum())
    return {{whole->getMinimum()}, {whole->getMaximum()}};
  const auto* exact = dynamic_cast<const orc::DecimalColumnStatistics*>(&statistics);
  if (exact == nullptr || !exact->hasMinimum() || !exact->hasMaximum()) return {};
  const auto value = [](const orc::Decimal& number) { return Value{ToDecimal(number.value, number.scale)}; };
  return {value(exact->getMinimum()), value(exact->getMaximum())};
}

Result<std::vector<Values>> ReadOrcBounds(const InputFile& file) {
  std::vector<Values> rows(2);
  HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) {
    const orc::Type& root = reader.getType();
    const std::unique_ptr<orc::Statistics> all = reader.getStatistics();
    for (std::uint64_t i = 0; root.getKind() == orc::STRUCT && i < root.getSubtypeCount(); ++i) {
      const auto id = static_cast<std::uint32_t>(root.getSubtype(i)->getColumnId());
      const orc::ColumnStatistics* statistics = id < all->getNumberOfColumns() ? all->getColumnStatistics(id) : nullptr;
      auto [lowest, highest] = statistics != nullptr && statistics->getNumberOfValues() > 0
                                   ? OrcNumberBounds(*statistics)
                                   : std::pair<Value, Value>();
      rows[0].push_back(std::move(lowest));
      rows[1].push_back(std::move(highest));
    }
    return Status();
  }));
  return rows;
}

}  // namespace hivemend
