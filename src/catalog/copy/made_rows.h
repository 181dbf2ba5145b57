#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <unordered_map>

#include "catalog/copy/copy_tables.h"

namespace hivemend {

/// The rows that the metastore's database would hold, made up from a service's objects, with ids of their own.
/// For one thread at a time. The first failure is kept for Finish.
class MadeRows {
 public:
  /// A number, text, or NULL.
  struct Value {
    Value() = default;
    Value(std::int64_t number) : kind(Cell::Kind::kNumber), owned(std::to_string(number)) {}
    Value(std::string text) : kind(Cell::Kind::kText), owned(std::move(text)) {}

    /// The text must outlive the row.
    static Value Borrowing(const std::string& text) {
      Value value{std::string()};
      value.borrowed = &text;
      return value;
    }

    Cell::Kind kind = Cell::Kind::kNull;
    std::string owned;
    const std::string* borrowed = nullptr;
  };

  explicit MadeRows(CopyTables& tables) : tables_(tables) {}

  /// `latin1` is as a CopyColumn has it.
  Status Begin(const std::string& version, std::optional<bool> latin1 = std::nullopt);

  /// A text that may name a place, and that no other row holds.
  void AddText(const std::string& what, const std::string& text);

  Status Finish();

 protected:
  std::int64_t NewId() { return ++last_id_; }

  /// Each back end has a Value of its own, which takes its objects too.
  template <std::derived_from<Value> AnyValue>
  void InsertRow(std::string_view table, std::initializer_list<AnyValue> values) {
    std::vector<Cell> cells;
    cells.reserve(values.size());
    for (const Value& value : values)
      cells.push_back({value.kind, value.borrowed != nullptr ? *value.borrowed : value.owned});
    if (status_) status_ = inserters_.at(table).Insert(cells);
  }

  /// The unscaled value is a big-endian two's complement integer of any length.
  static double StatisticsDecimal(std::string_view unscaled, std::int64_t scale);

  /// Partitions mostly share one. `add_columns` is called with the id if the list is new.
  std::int64_t ColumnListId(std::uint64_t hash, const std::function<void(std::int64_t)>& add_columns);

 private:
  CopyTables& tables_;
  std::map<std::string_view, RowInserter> inserters_;
  std::unordered_map<std::uint64_t, std::int64_t> column_lists_;
  std::int64_t last_id_ = 0;
  Status status_;
};

}  // namespace hivemend
