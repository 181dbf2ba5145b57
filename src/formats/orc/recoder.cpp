#include "formats/orc/recoder.h"

#include <algorithm>
#include <ranges>

#include "base/hash.h"
#include "formats/orc/loose_days.h"
#include "formats/orc/stripe_encoder.h"
#include "formats/rewrite_file.h"

namespace hivemend {
namespace {

std::unique_ptr<orc::Type> OrcTypeOf(const Type& type) {
  if (type.kind == Kind::kArray) return orc::createListType(OrcTypeOf(type.children[0].type));
  if (type.kind == Kind::kMap)
    return orc::createMapType(OrcTypeOf(type.children[0].type), OrcTypeOf(type.children[1].type));
  if (!type.IsNested()) return orc::Type::buildTypeFromString(ToString(type));
  std::unique_ptr<orc::Type> whole = type.kind == Kind::kUnion ? orc::createUnionType() : orc::createStructType();
  for (const Field& child : type.children) {
    type.kind == Kind::kUnion ? whole->addUnionChild(OrcTypeOf(child.type))
                              : whole->addStructField(child.name, OrcTypeOf(child.type));
  }
  return whole;
}

void MakeAllNull(orc::ColumnVectorBatch& batch, std::uint64_t count) {
  batch.resize(count);
  batch.numElements = count;
  batch.hasNulls = true;
  std::fill_n(batch.notNull.data(), count, 0);
  if (auto* list = dynamic_cast<orc::ListVectorBatch*>(&batch)) std::fill_n(list->offsets.data(), count + 1, 0);
  if (auto* map = dynamic_cast<orc::MapVectorBatch*>(&batch)) std::fill_n(map->offsets.data(), count + 1, 0);
  if (auto* record = dynamic_cast<orc::StructVectorBatch*>(&batch)) {
    for (orc::ColumnVectorBatch* field : record->fields) MakeAllNull(*field, count);
  }
}

void CopyShape(const orc::ColumnVectorBatch& from, orc::ColumnVectorBatch& to) {
  to.resize(from.numElements);
  to.numElements = from.numElements;
  to.hasNulls = from.hasNulls;
  for (std::uint64_t row = 0; row < from.numElements; ++row) to.notNull[row] = IsNullAt(from, row) ? 0 : 1;
  if (const auto* list = dynamic_cast<const orc::ListVectorBatch*>(&from))
    std::copy_n(list->offsets.data(), from.numElements + 1, dynamic_cast<orc::ListVectorBatch&>(to).offsets.data());
}

/// Text stays in the value.
void StoreCell(Value& value, orc::ColumnVectorBatch& batch, std::uint64_t row) {
  batch.notNull[row] = 1;
  if (auto* text = std::get_if<std::string>(&value.data)) {
    auto& strings = dynamic_cast<orc::StringVectorBatch&>(batch);
    strings.data[row] = text->data();
    strings.length[row] = std::ssize(*text);
  } else if (const auto* number = value.If<Decimal>()) {
    if (auto* narrow = dynamic_cast<orc::Decimal64VectorBatch*>(&batch)) {
      narrow->values[row] = static_cast<std::int64_t>(number->unscaled);
    } else {
      dynamic_cast<orc::Decimal128VectorBatch&>(batch).values[row] = {static_cast<std::int64_t>(number->unscaled >> 64),
                                                                      static_cast<std::uint64_t>(number->unscaled)};
    }
  } else if (auto* floating = dynamic_cast<orc::DoubleVectorBatch*>(&batch)) {
    floating->data[row] = value.If<float>() != nullptr ? *value.If<float>() : std::get<double>(value.data);
  } else {
    dynamic_cast<orc::LongVectorBatch&>(batch).data[row] =
        value.If<Date>() != nullptr ? value.If<Date>()->days : std::get<std::int64_t>(value.data);
  }
}

/// The writer pads a char.
std::uint64_t WithCell(std::uint64_t checksum, const Value& value, const Type& type) {
  std::string text = ToString(value);
  if (type.kind == Kind::kChar) text.erase(text.find_last_not_of(' ') + 1);
  return Hash(text, checksum + (value.IsNull() ? 1 : 0));
}

}  // namespace

/// What the writer has written since it was last cleared, at its place in a file that is otherwise blank.
class OrcRecoder::Window : public orc::OutputStream, public InputFile {
 public:
  std::uint64_t getLength() const override { return Size(); }
  std::uint64_t getNaturalWriteSize() const override { return 128 << 10; }
  void write(const void* bytes, std::size_t size) override { bytes_.append(static_cast<const char*>(bytes), size); }
  const std::string& getName() const override { return name_; }
  void close() override {}
  void flush() override {}

  std::uint64_t Size() const override { return start_ + bytes_.size(); }
  std::size_t CheapRead() const override { return kLocalPage; }
  Status ReadInto(std::uint64_t offset, std::size_t size, char* buffer) const override {
    const std::size_t blank = std::min<std::uint64_t>(size, start_ - std::min(start_, offset));
    std::fill_n(buffer, blank, '\0');
    if (blank < size) bytes_.copy(buffer + blank, size - blank, offset + blank - start_);
    return {};
  }

  void Clear() { start_ += std::exchange(bytes_, {}).size(); }

 private:
  std::string name_ = "a new column";
  std::uint64_t start_ = 0;
  std::string bytes_;
};

OrcRecoder::OrcRecoder(const OrcTail& tail, std::vector<std::size_t> path, const ColumnSource& source, Type stored)
    : tail_(tail),
      path_(std::move(path)),
      source_(source),
      stored_(std::move(stored)),
      type_(source.becomes.value_or(Type())),
      window_(std::make_unique<Window>()) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  Type whole = type_;
  for (const std::size_t id : path_ | std::views::take(Depth()) | std::views::reverse) {
    const Fields only{{"only", whole}};
    whole = ProtoNumber(tail.types[id], kTypeKind) == orc::STRUCT ? Type::StructOf(only) : Type::ArrayOf(whole);
  }
  schema_ = OrcTypeOf(whole);
  writer_ = orc::createWriter(*schema_, window_.get(), OptionsLike(tail).setStripeSize(INT64_MAX));
  batch_ = writer_->createRowBatch(1);
}

OrcRecoder::~OrcRecoder() = default;

std::size_t OrcRecoder::ColumnCount() const { return schema_->getMaximumColumnId() + 1 - Depth(); }

Status OrcRecoder::ExecuteBatch(orc::ColumnVectorBatch& from, orc::ColumnVectorBatch& to,
                                const std::optional<Value>& for_lost) {
  for (std::size_t level = 0; level < Depth(); ++level) CopyShape(Below(from, level), Below(to, level));
  const orc::ColumnVectorBatch& old_cells = Below(from, path_.size() - 1);
  orc::ColumnVectorBatch& cells = Below(to, Depth());
  MakeAllNull(cells, old_cells.numElements);
  Values values(source_.from ? old_cells.numElements : 0);
  for (std::uint64_t row = 0; row < values.size(); ++row) {
    if (!IsNullAt(old_cells, row)) {
      HM_ASSIGN(values[row], ConvertedCell(for_lost ? *for_lost : OrcCell(old_cells, stored_, row), stored_, source_));
    }
    if (!values[row].IsNull()) StoreCell(values[row], cells, row);
    checksum_ = WithCell(checksum_, values[row], type_);
  }
  writer_->add(to);
  return {};
}

Result<std::vector<OrcColumn>> OrcRecoder::Recode(const OrcStripe& stripe) {
  std::optional<Value> for_lost;
  if (const std::optional<std::string>& fill = source_.fill) {
    HM_ASSIGN(const DecimalCount count, CountDecimals(tail_, stripe, path_));
    if (count.stored > 0 && count.stored < count.counted && !source_.nulls_unplaced)
      return Invalid("a stripe has lost some values of {} and kept others, which cannot be matched to their rows",
                     source_.name);
    const std::optional<Decimal> number = count.stored == 0 ? Decimal::Parse(*fill) : std::nullopt;
    if (count.stored < count.counted) for_lost = number ? Value{*number} : Value();
  }
  const auto extent = source_.from && !for_lost ? LoneColumn::Extent::kValues : LoneColumn::Extent::kPresence;
  HM_ASSIGN(const LoneColumn lone, LoneColumn::Of(tail_, stripe, path_, extent));
  window_->Clear();
  const Status read = lone.Read([&](orc::ColumnVectorBatch& root) { return ExecuteBatch(root, *batch_, for_lost); });
  if (!read) return Within(source_.name, read.error());
  writer_->writeIntermediateFooter();
  HM_ASSIGN(const std::unique_ptr<OrcTail> written, OrcTail::Read(*window_));
  HM_ASSIGN(OrcStripe last, written->Stripe(written->stripes.size() - 1));
  if (last.rows != stripe.rows) return FailsVerification(source_.name + " has a different number of rows");
  last.columns.erase(last.columns.begin(), last.columns.begin() + static_cast<std::ptrdiff_t>(Depth()));
  if (source_.loosens_days) HM_TRY(LoosenDays(last.columns.at(0)));
  return std::move(last.columns);
}

Status OrcRecoder::LoosenDays(OrcColumn& column) {
  if (!column.statistics.empty()) column.statistics = WithLooseDays(column.statistics);
  const auto index = std::ranges::find(column.streams, std::uint64_t{orc::StreamKind_ROW_INDEX}, &OrcStream::kind);
  if (index == column.streams.end()) return {};
  HM_ASSIGN(loose_index_, IndexWithLooseDays(*index, tail_.summary));
  loose_index_file_ = MemoryFile(loose_index_);
  *index = {index->kind, &loose_index_file_, 0, loose_index_.size()};
  return {};
}

Status OrcRecoder::Finish(Strings& types, Strings& statistics) {
  using namespace orc_field;  // NOLINT(google-build-using-namespace)
  writer_->close();
  HM_ASSIGN(const std::unique_ptr<OrcTail> written, OrcTail::Read(*window_));
  const std::size_t first = types.size();
  for (std::size_t id = Depth(); id < written->types.size(); ++id) {
    std::vector<std::uint64_t> children = ProtoNumbers(written->types[id], kSubtypes);
    for (std::uint64_t& child : children) child += first - Depth();
    types.push_back(ProtoWriter().AllBut({kSubtypes}, written->types[id]).Numbers(kSubtypes, children).bytes());
    const std::string_view own = written->statistics.at(id);
    statistics.push_back(source_.loosens_days ? WithLooseDays(own) : std::string(own));
  }
  return {};
}

Status OrcRecoder::Verify(const OrcTail& written, std::size_t id) const {
  const std::vector<std::size_t> path = PathTo(written, id);
  const auto extent = source_.from ? LoneColumn::Extent::kValues : LoneColumn::Extent::kPresence;
  std::uint64_t found = 0;
  for (std::size_t index = 0; index < written.stripes.size(); ++index) {
    HM_ASSIGN(const OrcStripe stripe, written.Stripe(index));
    HM_ASSIGN(const LoneColumn lone, LoneColumn::Of(written, stripe, path, extent));
    HM_TRY(lone.Read([&](orc::ColumnVectorBatch& root) {
      const orc::ColumnVectorBatch& cells = Below(root, path.size() - 1);
      for (std::uint64_t row = 0; row < cells.numElements; ++row)
        found = source_.from ? WithCell(found, OrcCell(cells, type_, row), type_) : found + !IsNullAt(cells, row);
      return Status();
    }));
  }
  return found == checksum_ ? Status() : FailsVerification(source_.name + " has a different checksum");
}

}  // namespace hivemend
