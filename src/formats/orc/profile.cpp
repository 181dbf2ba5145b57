#include <algorithm>
#include <list>

#include "formats/orc/library.h"
#include "formats/orc/orc.h"

namespace hivemend {
namespace {

constexpr const char* kIcebergId = "iceberg.id";

void AddLeafTypes(const orc::Type& type, std::vector<const orc::Type*>& leaves, bool& has_field_ids) {
  has_field_ids = has_field_ids || type.hasAttributeKey(kIcebergId);
  if (type.getSubtypeCount() == 0 && type.getKind() != orc::STRUCT) leaves.push_back(&type);
  for (std::uint64_t i = 0; i < type.getSubtypeCount(); ++i) AddLeafTypes(*type.getSubtype(i), leaves, has_field_ids);
}

/// Timestamps have none, since theirs are in milliseconds and in a zone that depends on the writer.
std::pair<Value, Value> TrustedBounds(const orc::Reader& reader, const orc::ColumnStatistics& statistics,
                                      const Type& type) {
  if (const auto* days = dynamic_cast<const orc::DateColumnStatistics*>(&statistics);
      days != nullptr && days->hasMinimum() && days->hasMaximum())
    return {{Date{days->getMinimum()}}, {Date{days->getMaximum()}}};
  if (const auto* text = dynamic_cast<const orc::StringColumnStatistics*>(&statistics);
      text != nullptr && text->hasMinimum() && text->hasMaximum() && reader.hasCorrectStatistics() &&
      type.kind != Kind::kChar)
    return {{text->getMinimum()}, {text->getMaximum()}};
  auto bounds = OrcNumberBounds(statistics);
  if (type.kind != Kind::kDecimal) return bounds;
  // Java's writer got the bounds of decimals wrong until its version 7.
  if (reader.getWriterId() == orc::ORC_JAVA_WRITER && reader.getWriterVersion() < orc::WriterVersion_ORC_517) return {};
  const auto at_scale = [&](const Value& bound) {
    const std::optional<Decimal> number =
        bound.IsNull() ? std::nullopt : bound.If<Decimal>()->Fit(type.precision, type.scale);
    return number ? Value{*number} : Value();
  };
  return {at_scale(bounds.first), at_scale(bounds.second)};
}

void AddLeafBatches(const orc::ColumnVectorBatch* batch, std::vector<const orc::ColumnVectorBatch*>& leaves) {
  if (const auto* record = dynamic_cast<const orc::StructVectorBatch*>(batch)) {
    for (const orc::ColumnVectorBatch* field : record->fields) AddLeafBatches(field, leaves);
  } else if (const auto* list = dynamic_cast<const orc::ListVectorBatch*>(batch)) {
    AddLeafBatches(list->elements.get(), leaves);
  } else if (const auto* map = dynamic_cast<const orc::MapVectorBatch*>(batch)) {
    AddLeafBatches(map->keys.get(), leaves);
    AddLeafBatches(map->elements.get(), leaves);
  } else if (batch != nullptr) {
    leaves.push_back(batch);
  }
}

}  // namespace

Result<FileProfile> ProfileOrc(const InputFile& file) {
  FileProfile profile;
  HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) {
    std::vector<const orc::Type*> leaves;
    AddLeafTypes(reader.getType(), leaves, profile.has_field_ids);
    const CachedSchema schema = ConvertOrcSchema(reader.getType());
    const std::unique_ptr<orc::Statistics> all = reader.getStatistics();
    profile.rows = reader.getNumberOfRows();
    for (const orc::Type* type : leaves) {
      LeafProfile& leaf = profile.leaves.emplace_back();
      if (type->hasAttributeKey(kIcebergId))
        leaf.field_id = static_cast<int>(ParseInteger(type->getAttributeValue(kIcebergId)).value_or(0));
      if (type->getKind() == orc::DECIMAL && type->getPrecision() == 0) profile.oddity = "a decimal of Hive 0.11";
      const auto id = static_cast<std::uint32_t>(type->getColumnId());
      if (id >= all->getNumberOfColumns()) continue;
      const orc::ColumnStatistics& statistics = *all->getColumnStatistics(id);
      // A count of no values beside no NULLs is a writer that keeps no statistics.
      const std::uint64_t values = statistics.getNumberOfValues();
      if (values <= profile.rows && (values > 0 || statistics.hasNull())) leaf.nulls = profile.rows - values;
      leaf.is_all_null = values == 0;
      if (values > 0) std::tie(leaf.lowest, leaf.highest) = TrustedBounds(reader, statistics, schema.parts.at(id).type);
    }
    for (std::uint64_t i = 0; i < reader.getNumberOfStripes(); ++i)
      profile.split_offsets.push_back(static_cast<std::int64_t>(reader.getStripe(i)->getOffset()));
    profile.has_only_microseconds = reader.hasMetadataValue("org.apache.spark.version");
    return Status();
  }));
  return profile;
}

Status ReadOrcLeaves(const InputFile& file, std::span<const std::size_t> leaves, FileProfile& profile) {
  return WithOrcReader(file, [&](orc::Reader& reader) {
    constexpr std::uint64_t kRowsAtOnce = 1024;
    std::vector<const orc::Type*> types;
    AddLeafTypes(reader.getType(), types, profile.has_field_ids);
    const CachedSchema schema = ConvertOrcSchema(reader.getType());
    std::list<std::uint64_t> ids;
    for (const std::size_t leaf : leaves) ids.push_back(types.at(leaf)->getColumnId());
    const std::unique_ptr<orc::RowReader> rows = reader.createRowReader(orc::RowReaderOptions().includeTypes(ids));
    for (const auto batch = rows->createRowBatch(kRowsAtOnce); rows->next(*batch);) {
      std::vector<const orc::ColumnVectorBatch*> columns;
      AddLeafBatches(batch.get(), columns);
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        const Type& type = schema.parts.at(types[leaves[i]]->getColumnId()).type;
        for (std::uint64_t row = 0; row < columns.at(i)->numElements; ++row)
          profile.leaves.at(leaves[i]).See(OrcCell(*columns[i], type, row));
      }
    }
    return Status();
  });
}

}  // namespace hivemend
