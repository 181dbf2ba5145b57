#include "repair/plan/file_order.h"

#include <algorithm>

#include "rules/analysis/intent.h"

namespace hivemend {
namespace {

bool StartsWith(const Strings& whole, const Strings& start) {
  return start.size() <= whole.size() &&
         std::ranges::equal(start, std::span(whole).first(start.size()), EqualsIgnoringCase);
}

FileOrder OrderOfFiles(const TableFacts& facts, const FileBatch& batch) {
  const Fields& columns = facts.table.columns();
  FileOrder order{.columns = NamesOf(batch.truth), .grade = batch.grade};
  const Intent intent = batch.IsPositional() ? Intent() : IntendedSources(columns, batch.truth);
  for (std::size_t i = 0; i < intent.size(); ++i) {
    const std::optional<std::size_t> field = intent[i];
    if (!field || EqualsIgnoringCase(order.columns[*field], columns[i].name)) continue;
    order.columns[*field] = columns[i].name;
    order.assumes_rename = order.assumes_rename || *field != i;
  }
  while (!order.columns.empty() && !FindField(columns, order.columns.back())) order.columns.pop_back();
  for (const std::uint32_t partition : batch.partitions) order.partitions.push_back(facts.partitions[partition].name);
  return order;
}

}  // namespace

std::vector<FileOrder> FileOrders(const TableFacts& facts, const std::vector<FileBatch>& batches) {
  std::vector<FileOrder> found;
  for (const FileBatch& batch : batches) {
    if (batch.layout->HasRows()) found.push_back(OrderOfFiles(facts, batch));
  }
  std::ranges::stable_sort(found, std::greater(), [](const FileOrder& each) { return each.columns.size(); });
  std::vector<FileOrder> orders;
  for (FileOrder& order : found) {
    const auto longer =
        std::ranges::find_if(orders, [&](const FileOrder& each) { return StartsWith(each.columns, order.columns); });
    if (longer == orders.end()) {
      orders.push_back(std::move(order));
      continue;
    }
    longer->grade = std::min(longer->grade, order.grade);
    longer->assumes_rename = longer->assumes_rename || order.assumes_rename;
    longer->partitions.append_range(order.partitions);
  }
  for (FileOrder& order : orders) SortUnique(order.partitions);
  return orders;
}

Type InStoredOrder(Type declared, const Type& stored) {
  if (!declared.IsNested() || declared.kind != stored.kind) return declared;
  const bool named = declared.kind == Kind::kStruct;
  for (std::size_t i = 0; i < declared.children.size(); ++i) {
    Field& child = declared.children[i];
    const std::size_t source = named ? FindField(stored.children, child.name).value_or(SIZE_MAX) : i;
    if (source < stored.children.size()) child.type = InStoredOrder(child.type, stored.children[source].type);
  }
  if (named)
    std::ranges::stable_sort(declared.children, {}, [&](const Field& child) {
      return FindField(stored.children, child.name).value_or(SIZE_MAX);
    });
  return declared;
}

}  // namespace hivemend
