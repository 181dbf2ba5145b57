#include "formats/orc/lone_column.h"

#include <algorithm>

#include "formats/orc/decimal_audit.h"
#include "formats/orc/orc.h"
#include "storage/memory_file.h"

namespace hivemend {

Result<LoneColumn> LoneColumn::Of(const OrcTail& tail, const OrcStripe& stripe, const std::vector<std::size_t>& path,
                                  Extent extent) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  OrcStripe part{.rows = stripe.rows, .rest = stripe.rest};
  Strings types;
  for (const std::size_t id : path) {
    OrcColumn& column = part.columns.emplace_back(stripe.columns.at(id));
    std::erase_if(column.streams, std::mem_fn(&OrcStream::IsIndex));
    const bool is_struct = ProtoNumber(tail.types[id], kTypeKind) == orc::STRUCT;
    ProtoWriter type;
    if (id != path.back()) {
      type.Number(kTypeKind, is_struct ? orc::STRUCT : orc::LIST).Numbers(kSubtypes, {types.size() + 1});
      if (is_struct) type.Part(kNames, "only");
    } else if (extent == Extent::kValues) {
      type.AllBut({}, tail.types[id]);
    } else {
      type.Number(kTypeKind, orc::STRUCT);
      column.encoding = ProtoWriter().Number(1, orc::ColumnEncodingKind_DIRECT).bytes();
      std::erase_if(column.streams, [](const OrcStream& each) { return each.kind != orc::StreamKind_PRESENT; });
    }
    types.push_back(type.bytes());
  }
  LoneColumn lone;
  const auto append = [&](std::string_view bytes) {
    lone.bytes_ += bytes;
    return Status();
  };
  OrcAssembler assembler(tail, {append, [&](const OrcStream& each) {
                                  return each.file->Read(each.offset, each.length).and_then(append);
                                }});
  HM_TRY(assembler.Add(part));
  HM_TRY(assembler.Finish(types, {}));
  return lone;
}

Status LoneColumn::Read(const std::function<Status(orc::ColumnVectorBatch&)>& visit) const {
  constexpr std::uint64_t kRowsAtOnce = 1000;
  return WithOrcReader(MemoryFile(bytes_), [&](orc::Reader& reader) -> Status {
    const std::unique_ptr<orc::RowReader> rows = reader.createRowReader();
    const std::unique_ptr<orc::ColumnVectorBatch> batch = rows->createRowBatch(kRowsAtOnce);
    while (rows->next(*batch)) HM_TRY(visit(*batch));
    return {};
  });
}

orc::ColumnVectorBatch& Below(orc::ColumnVectorBatch& root, std::size_t levels) {
  if (levels == 0) return root;
  if (auto* list = dynamic_cast<orc::ListVectorBatch*>(&root)) return Below(*list->elements, levels - 1);
  return Below(*dynamic_cast<orc::StructVectorBatch&>(root).fields.at(0), levels - 1);
}

Result<DecimalCount> CountDecimals(const OrcTail& tail, const OrcStripe& stripe, const std::vector<std::size_t>& path) {
  DecimalCount count;
  if (!HasDroppingWriter(tail.summary)) return count;
  HM_ASSIGN(const LoneColumn lone, LoneColumn::Of(tail, stripe, path, LoneColumn::Extent::kPresence));
  HM_TRY(lone.Read([&](orc::ColumnVectorBatch& root) {
    const orc::ColumnVectorBatch& cells = Below(root, path.size() - 1);
    for (std::uint64_t row = 0; row < cells.numElements; ++row) count.counted += IsNullAt(cells, row) ? 0 : 1;
    return Status();
  }));
  for (const OrcStream& stream : stripe.columns[path.back()].streams) {
    if (stream.kind != orc::StreamKind_DATA) continue;
    HM_ASSIGN(count.stored, CountStoredDecimals(*stream.file, tail.summary, stream.offset, stream.length));
  }
  if (count.stored > count.counted) return Invalid("a stripe holds more decimals than it counts");
  return count;
}

std::vector<std::size_t> PathTo(const OrcTail& tail, std::size_t id) {
  std::vector<std::size_t> path{id};
  while (id-- > 0) {
    if (std::ranges::contains(ProtoNumbers(tail.types[id], orc_field::kSubtypes), path.front()))
      path.insert(path.begin(), id);
  }
  return path;
}

Result<LostDecimals> CountLostDecimals(const InputFile& file, const ColumnMapping& mapping) {
  CachedSchema schema;
  HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) {
    schema = ConvertOrcSchema(reader.getType());
    return CheckMappingFits(schema.schema->columns, mapping);
  }));
  HM_ASSIGN(const std::unique_ptr<OrcTail> tail, OrcTail::Read(file));
  const std::vector<PartOrigin> origins = OriginsOf(schema.schema->columns, mapping, Parts::kAll);
  LostDecimals lost;
  for (std::size_t index = 0; index < tail->stripes.size(); ++index) {
    HM_ASSIGN(const OrcStripe stripe, tail->Stripe(index));
    for (const PartOrigin& origin : origins) {
      if (!origin.from || origin.recoded == nullptr || !origin.recoded->fill) continue;
      if (schema.parts[0].type.kind != Kind::kStruct) return Unsupported("its rows are not structs");
      HM_ASSIGN(const DecimalCount count, CountDecimals(*tail, stripe, PathTo(*tail, *origin.from + 1)));
      if (count.stored == count.counted) continue;
      (count.stored == 0 ? lost.placed : lost.unplaced) += count.counted - count.stored;
      lost.survivors += count.stored;
      lost.needs_consent = lost.needs_consent || (count.stored > 0 && !origin.recoded->nulls_unplaced);
    }
  }
  return lost;
}

}  // namespace hivemend
