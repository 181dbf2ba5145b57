#include "operations/upgrade/answer_digest.h"

#include <algorithm>

#include "base/hash.h"

namespace hivemend {
namespace {

using Digest = AnswerDigest::Column;

Digest Chained(const Digest& first, const Digest& next) {
  const auto chain = [](std::uint64_t a, std::uint64_t b) { return Hash("+", Hash("", a) ^ b); };
  return {chain(first.exact, next.exact), chain(first.unpadded, next.unpadded),
          chain(first.whole_seconds, next.whole_seconds)};
}

Digest DigestOfPrimitive(const Value& value) {
  std::string text = ToString(value);
  // 1.50 and 1.5 are one number, however a client prints it.
  if (value.If<Decimal>() != nullptr && text.contains('.')) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
  }
  const std::uint64_t unpadded = Hash(std::string_view(text).substr(0, text.find_last_not_of(' ') + 1));
  const auto* time = value.If<Timestamp>();
  return {Hash(text), unpadded, time != nullptr ? static_cast<std::uint64_t>(time->seconds) : unpadded};
}

Digest DigestOfCell(const Value& value, const Type& type) {
  if (value.IsNull()) return {1, 1, 1};
  const auto* parts = value.If<Values>();
  if (parts == nullptr) return DigestOfPrimitive(value);
  const auto part = [&](std::size_t i) {
    const bool is_typed = !type.children.empty() && type.kind != Kind::kUnion;
    return DigestOfCell((*parts)[i], is_typed ? type.children[i % type.children.size()].type : Type());
  };
  Digest digest{2, 2, 2};
  for (std::size_t i = 0; type.kind != Kind::kMap && i < parts->size(); ++i) digest = Chained(digest, part(i));
  // The order of a map's entries means nothing.
  for (std::size_t i = 0; type.kind == Kind::kMap && i + 1 < parts->size(); i += 2) {
    const Digest entry = Chained(part(i), part(i + 1));
    digest = {digest.exact + entry.exact, digest.unpadded + entry.unpadded, digest.whole_seconds + entry.whole_seconds};
  }
  return digest;
}

}  // namespace

Result<AnswerDigest> AnswerDigest::Read(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                                        ReadOptions options) {
  AnswerDigest digest;
  options.take_row = [&](const std::string& location, const Binding& binding, const Fields& columns,
                         const Values& row) {
    File& file = digest.files[location];
    if (file.rows++ == 0) file.binding = std::make_shared<Binding>(binding);
    file.columns.resize(columns.size());
    for (std::size_t i = 0; i < std::min(row.size(), columns.size()); ++i)
      file.columns[i] = Chained(file.columns[i], DigestOfCell(row[i], columns[i].type));
  };
  HM_ASSIGN(digest.answer, ReadAsEngine(warehouse, table, engine, options));
  return digest;
}

bool AnswerDigest::HasSameRows(const AnswerDigest& other) const {
  return std::ranges::equal(files, other.files, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.rows == b.second.rows;
  });
}

bool AnswerDigest::IsSameAs(const AnswerDigest& other) const {
  if (IsUnknown() || other.IsUnknown()) return false;
  if (Fails() || other.Fails()) return Fails() == other.Fails();
  return HasSameRows(other) &&
         std::ranges::equal(NamesOf(answer.columns), NamesOf(other.answer.columns), EqualsIgnoringCase) &&
         std::ranges::equal(files, other.files, [](const auto& a, const auto& b) {
           return std::ranges::equal(a.second.columns, b.second.columns, {}, &Column::exact, &Column::exact);
         });
}

}  // namespace hivemend
