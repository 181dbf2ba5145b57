#include "formats/orc/library.h"
#include "formats/orc/orc.h"

namespace hivemend {
namespace {

constexpr std::uint64_t kBatchRows = 256;

template <typename Batch>
const Batch& As(const orc::ColumnVectorBatch& batch) {
  return dynamic_cast<const Batch&>(batch);
}

Value DecimalCell(const orc::ColumnVectorBatch& batch, std::uint64_t row) {
  if (const auto* narrow = dynamic_cast<const orc::Decimal64VectorBatch*>(&batch)) {
    return {ToDecimal(narrow->values[row], narrow->scale)};
  }
  const auto& wide = As<orc::Decimal128VectorBatch>(batch);
  return {ToDecimal(wide.values[row], wide.scale)};
}

Values Items(const orc::DataBuffer<std::int64_t>& offsets, std::uint64_t row,
             std::initializer_list<const orc::ColumnVectorBatch*> parts, const Fields& types) {
  Values items;
  for (auto at = static_cast<std::uint64_t>(offsets[row]); std::cmp_less(at, offsets[row + 1]); ++at) {
    for (std::size_t i = 0; const orc::ColumnVectorBatch* part : parts)
      items.push_back(OrcCell(*part, types[i++].type, at));
  }
  return items;
}

Values NestedCell(const orc::ColumnVectorBatch& batch, const Type& type, std::uint64_t row) {
  if (type.kind == Kind::kArray) {
    const auto& list = As<orc::ListVectorBatch>(batch);
    return Items(list.offsets, row, {list.elements.get()}, type.children);
  }
  if (type.kind == Kind::kMap) {
    const auto& map = As<orc::MapVectorBatch>(batch);
    return Items(map.offsets, row, {map.keys.get(), map.elements.get()}, type.children);
  }
  if (type.kind == Kind::kUnion) {
    const auto& choice = As<orc::UnionVectorBatch>(batch);
    const std::size_t tag = choice.tags[row];
    return {{static_cast<std::int64_t>(tag)},
            OrcCell(*choice.children.at(tag), type.children.at(tag).type, choice.offsets[row])};
  }
  Values fields;
  for (const orc::ColumnVectorBatch* field : As<orc::StructVectorBatch>(batch).fields) {
    fields.push_back(OrcCell(*field, type.children[fields.size()].type, row));
  }
  return fields;
}

}  // namespace

Value OrcCell(const orc::ColumnVectorBatch& batch, const Type& type, std::uint64_t row) {
  if (row >= batch.numElements) throw orc::ParseError("a nested column has fewer values than its parent counts");
  if (IsNullAt(batch, row)) return {};
  if (type.IsNested()) return {NestedCell(batch, type, row)};
  if (type.IsInteger()) return {As<orc::LongVectorBatch>(batch).data[row]};
  if (type.IsTimestamp()) {
    const auto& times = As<orc::TimestampVectorBatch>(batch);
    return {Timestamp{times.data[row], times.nanoseconds[row]}};
  }
  switch (type.kind) {
    case Kind::kBoolean: return {As<orc::LongVectorBatch>(batch).data[row] != 0};
    case Kind::kDate: return {Date{As<orc::LongVectorBatch>(batch).data[row]}};
    case Kind::kFloat: return {static_cast<float>(As<orc::DoubleVectorBatch>(batch).data[row])};
    case Kind::kDouble: return {As<orc::DoubleVectorBatch>(batch).data[row]};
    case Kind::kDecimal: return DecimalCell(batch, row);
    default: {
      const auto& strings = As<orc::StringVectorBatch>(batch);
      return {std::string(strings.data[row], static_cast<std::size_t>(strings.length[row]))};
    }
  }
}

Status DecodeOrc(const InputFile& file) {
  return WithOrcReader(file, [](orc::Reader& reader) {
    const std::unique_ptr<orc::RowReader> rows = reader.createRowReader();
    const std::unique_ptr<orc::ColumnVectorBatch> batch = rows->createRowBatch(4 * kBatchRows);
    std::uint64_t found = 0;
    while (rows->next(*batch)) found += batch->numElements;
    const std::uint64_t meant = reader.getNumberOfRows();
    return found == meant ? Status() : Invalid("its stripes hold {} rows, and its footer counts {}", found, meant);
  });
}

Status ReadOrcRows(const InputFile& file, const RowSink& sink) {
  return WithOrcReader(file, [&](orc::Reader& reader) -> Status {
    const Type row_type = Type::StructOf(ConvertOrcSchema(reader.getType()).schema->columns);
    const bool is_struct = reader.getType().getKind() == orc::STRUCT;
    const std::unique_ptr<orc::RowReader> rows = reader.createRowReader();
    const std::unique_ptr<orc::ColumnVectorBatch> batch = rows->createRowBatch(kBatchRows);
    while (rows->next(*batch)) {
      for (std::uint64_t row = 0; row < batch->numElements; ++row) {
        if (!sink(is_struct ? NestedCell(*batch, row_type, row)
                            : Values{OrcCell(*batch, row_type.children[0].type, row)})) {
          return {};
        }
      }
    }
    return {};
  });
}

}  // namespace hivemend
