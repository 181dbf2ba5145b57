#include "formats/orc/stripe_encoder.h"

#include <algorithm>
#include <cmath>
#include <orc/OrcFile.hh>

#include "base/hash.h"
#include "formats/merge_files.h"

namespace hivemend {
namespace {

/// The writer pads and cuts a char or a varchar, and stores a string in the same way.
std::unique_ptr<orc::Type> WithPlainStrings(const orc::Type& type) {
  const auto child = [&](std::uint64_t i) { return WithPlainStrings(*type.getSubtype(i)); };
  const orc::TypeKind kind = type.getKind();
  if (kind == orc::LIST) return orc::createListType(child(0));
  if (kind == orc::MAP) return orc::createMapType(child(0), child(1));
  if (kind == orc::DECIMAL) return orc::createDecimalType(type.getPrecision(), type.getScale());
  if (kind != orc::STRUCT)
    return orc::createPrimitiveType(kind == orc::CHAR || kind == orc::VARCHAR ? orc::STRING : kind);
  std::unique_ptr<orc::Type> record = orc::createStructType();
  for (std::uint64_t i = 0; i < type.getSubtypeCount(); ++i) record->addStructField(type.getFieldName(i), child(i));
  return record;
}

bool ColumnSurvives(const orc::Type& type, const orc::Statistics& all, bool keeps_timestamps) {
  const orc::ColumnStatistics* statistics = all.getColumnStatistics(static_cast<std::uint32_t>(type.getColumnId()));
  const orc::TypeKind kind = type.getKind();
  if (kind == orc::UNION || kind > orc::TIMESTAMP_INSTANT ||
      (kind == orc::DECIMAL && type.getPrecision() <= type.getScale()))
    return false;
  // Writers differ in how they round the seconds of a moment before 1970.
  if (const auto* times = dynamic_cast<const orc::TimestampColumnStatistics*>(statistics);
      kind == orc::TIMESTAMP || kind == orc::TIMESTAMP_INSTANT)
    return keeps_timestamps && (statistics->getNumberOfValues() == 0 || (times != nullptr && times->hasMinimum() &&
                                                                         times->getMinimum() > kSecondsPerDay * 1000));
  // Old readers trust bounds that a NaN has spoilt, and would then skip its neighbours too.
  if (const auto* reals = dynamic_cast<const orc::DoubleColumnStatistics*>(statistics))
    return statistics->getNumberOfValues() == 0 || (reals->hasSum() && !std::isnan(reals->getSum()));
  for (std::uint64_t i = 0; i < type.getSubtypeCount(); ++i) {
    if (!ColumnSurvives(*type.getSubtype(i), all, keeps_timestamps)) return false;
  }
  return true;
}

template <typename Number>
std::uint64_t WithNumber(std::uint64_t hash, Number number) {
  return Hash({reinterpret_cast<const char*>(&number), sizeof number}, hash);
}

/// Calls `hash_of` with each row that has a value, if the batch is of this class.
template <typename Batch, typename HashOf>
void HashCells(const orc::ColumnVectorBatch& any, std::uint64_t rows, std::uint64_t& hash, HashOf hash_of) {
  const auto* batch = dynamic_cast<const Batch*>(&any);
  for (std::uint64_t row = 0; batch != nullptr && row < rows; ++row)
    hash = IsNullAt(any, row) ? Hash("", ~hash) : hash_of(*batch, row);
}

void AddToDigest(const orc::Type& type, orc::ColumnVectorBatch& any, std::uint64_t rows, OrcDigest& digest) {
  // The reader leaves these flags unset where nothing is NULL, and the writer takes them all the same.
  if (!any.hasNulls) std::fill_n(any.notNull.data(), rows, 1);
  std::uint64_t& hash = digest.at(type.getColumnId());
  const auto datum = [&](const auto& batch, std::uint64_t row) { return WithNumber(hash, batch.data[row]); };
  const auto length = [&](const auto& batch, std::uint64_t row) {
    return WithNumber(hash, batch.offsets[row + 1] - batch.offsets[row]);
  };
  const auto decimal = [&](const auto& batch, std::uint64_t row) { return WithNumber(hash, batch.values[row]); };
  HashCells<orc::LongVectorBatch>(any, rows, hash, datum);
  HashCells<orc::DoubleVectorBatch>(any, rows, hash, datum);
  HashCells<orc::Decimal64VectorBatch>(any, rows, hash, decimal);
  HashCells<orc::Decimal128VectorBatch>(any, rows, hash, decimal);
  HashCells<orc::ListVectorBatch>(any, rows, hash, length);
  HashCells<orc::MapVectorBatch>(any, rows, hash, length);
  HashCells<orc::StructVectorBatch>(any, rows, hash, [&](const auto&, std::uint64_t) { return Hash("", hash); });
  HashCells<orc::TimestampVectorBatch>(any, rows, hash, [&](const auto& batch, std::uint64_t row) {
    return WithNumber(datum(batch, row), batch.nanoseconds[row]);
  });
  HashCells<orc::StringVectorBatch>(any, rows, hash, [&](const auto& batch, std::uint64_t row) {
    return Hash({batch.data[row], static_cast<std::size_t>(batch.length[row])}, hash);
  });
  if (const auto* list = dynamic_cast<const orc::ListVectorBatch*>(&any)) {
    AddToDigest(*type.getSubtype(0), *list->elements, static_cast<std::uint64_t>(list->offsets[rows]), digest);
  } else if (const auto* map = dynamic_cast<const orc::MapVectorBatch*>(&any)) {
    AddToDigest(*type.getSubtype(0), *map->keys, static_cast<std::uint64_t>(map->offsets[rows]), digest);
    AddToDigest(*type.getSubtype(1), *map->elements, static_cast<std::uint64_t>(map->offsets[rows]), digest);
  } else if (const auto* record = dynamic_cast<const orc::StructVectorBatch*>(&any)) {
    for (std::size_t i = 0; i < record->fields.size(); ++i)
      AddToDigest(*type.getSubtype(i), *record->fields[i], rows, digest);
  }
}

std::string ZoneOrUtc(const std::string& zone) { return zone.empty() ? "GMT" : zone; }

}  // namespace

orc::WriterOptions OptionsLike(const OrcTail& model) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  const bool is_first_version = ProtoNumbers(model.postscript, kVersion) == std::vector<std::uint64_t>{0, 11};
  const std::uint64_t block = model.summary.codec == Codec::kNone ? 64 << 10 : model.summary.block_size;
  orc::WriterOptions options;
  options.setCompression(static_cast<orc::CompressionKind>(ProtoNumber(model.postscript, kCompression)))
      .setCompressionBlockSize(block)
      .setMemoryBlockSize(block)
      .setOutputBufferCapacity(block)
      .setRowIndexStride(ProtoNumber(model.footer, kIndexStride))
      .setFileVersion(is_first_version ? orc::FileVersion::v_0_11() : orc::FileVersion::v_0_12());
  return options;
}

bool SurvivesEncoding(orc::Reader& reader, const OrcTail& tail, const std::string& zone) {
  // Older readers look for the bounds of a timestamp in a field that the library does not write.
  const bool keeps_timestamps = !zone.empty() && tail.summary.writer_version >= orc::WriterVersion_ORC_135;
  if (tail.statistics.empty() || reader.getType().getKind() != orc::STRUCT) return false;
  if (ColumnSurvives(reader.getType(), *reader.getStatistics(), false)) return true;
  if (!ColumnSurvives(reader.getType(), *reader.getStatistics(), keeps_timestamps)) return false;
  // It throws if this machine does not know the zone.
  const std::unique_ptr<orc::RowReader> rows = reader.createRowReader(orc::RowReaderOptions().setTimezoneName(zone));
  return rows->next(*rows->createRowBatch(1));
}

void PassRows(orc::Reader& reader, const std::string& zone, orc::Writer* writer, OrcDigest& digest) {
  constexpr std::uint64_t kRowsPassedAtOnce = 1000;
  const std::unique_ptr<orc::RowReader> rows =
      reader.createRowReader(orc::RowReaderOptions().setTimezoneName(ZoneOrUtc(zone)));
  const std::unique_ptr<orc::ColumnVectorBatch> batch = rows->createRowBatch(kRowsPassedAtOnce);
  digest.resize(reader.getType().getMaximumColumnId() + 1);
  while (rows->next(*batch)) {
    AddToDigest(reader.getType(), *batch, batch->numElements, digest);
    if (writer != nullptr) writer->add(*batch);
  }
}

StripeEncoder::StripeEncoder(const orc::Type& type, const OrcTail& model, const std::string& zone, Spool spool)
    : file_(std::move(spool)), type_(WithPlainStrings(type)) {
  constexpr double kJavasDictionaryThreshold = 0.8;
  writer_ = orc::createWriter(*type_, this,
                              OptionsLike(model)
                                  .setStripeSize(kEncodedAtOnce)
                                  .setTimezoneName(ZoneOrUtc(zone))
                                  .setDictionaryKeySizeThreshold(kJavasDictionaryThreshold));
}

void StripeEncoder::write(const void* bytes, std::size_t size) {
  if (const Status written = file_.Append({static_cast<const char*>(bytes), size}); !written)
    throw std::runtime_error(written.error().message);
}

const InputFile& StripeEncoder::Finish() {
  writer_->close();
  return file_;
}

}  // namespace hivemend
