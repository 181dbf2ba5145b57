#include "catalog/rows/sql_writer.h"

#include <algorithm>

#include "catalog/rows/sql_databases.h"
#include "catalog/rows/sql_edit.h"
#include "catalog/snapshot.h"
#include "catalog/spelling.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

/// A server never shares these rows between owners. A hand edit can, and a change would then reach them all.
Status RefuseSharedRows(RowStore& rows, std::span<const ItemEdit> items) {
  RowTest descriptors{"SD_ID"};
  RowTest serdes{"SERDE_ID"};
  for (const ItemEdit& item : items) {
    const Strings changed = item.change.Changed();
    const bool of_serde = std::ranges::any_of(
        changed, [](const std::string& field) { return field.starts_with(state::kSerdeParameter); });
    if (of_serde || Contains(changed, state::kColumns) || Contains(changed, state::kLocation))
      descriptors.values.push_back(item.stored.descriptor_id);
    if (of_serde) serdes.values.push_back(item.stored.serde_id);
  }
  HM_ASSIGN(const Rows tables, rows.Select("TBLS", {descriptors}, {"SD_ID"}));
  HM_ASSIGN(const Rows partitions, rows.Select("PARTITIONS", {descriptors}, {"SD_ID"}));
  HM_ASSIGN(const Rows users, rows.Select("SDS", {serdes}, {"SD_ID"}));
  if (tables.size() + partitions.size() <= descriptors.values.size() && users.size() <= serdes.values.size()) return {};
  return Invalid("its row of SDS or SERDES is shared with another table or partition, which would change too");
}

class SqlWriter : public CatalogWriter {
 public:
  SqlWriter(MetastoreSource source, Access access, bool writes)
      : source_(std::move(source)), access_(std::move(access)), writes_(writes) {}

  Status Connect() {
    const auto adopt = [&](std::unique_ptr<DatabaseConnection> connection) -> Status {
      HM_ASSIGN(RowStore rows, RowStore::Open(std::move(connection), source_.schema));
      states_ = std::make_unique<SqlStates>(std::move(rows));
      return {};
    };
    if (source_.IsLive()) return WithDatabase(source_, access_, writes_, adopt);
    return OpenSnapshotFile(source_.name, writes_).transform(ConnectToSqlite).and_then(adopt);
  }

  Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) override {
    return Fetch(table, items, extent, false);
  }

  Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items,
                                         const Extent& extent) override {
    return Fetch(table, items, extent, true);
  }

  Result<Strings> PartitionNames(const std::string& table) override {
    Strings names;
    HM_TRY(Retrying([&] -> Status {
      HM_ASSIGN(const StoredItem stored, states_->ReadTable(table, {}));
      HM_ASSIGN(names, states_->PartitionNames(stored));
      return {};
    }));
    for (std::string& name : names) name = FromLatin1Column(name);
    return names;
  }

  Status Write(std::span<const Transition> transitions, const Options& options) override {
    if (transitions.empty()) {
      if (states_) states_->rows().RollBack();
      return {};
    }
    return Recovering(Change(transitions, options).and_then([&] { return states_->rows().Commit(); }));
  }

  Result<State> ReadDatabase(const std::string& name) override {
    State state;
    HM_TRY(Retrying(
        [&] { return ReadDatabaseRows(*states_, name).transform([&](State read) { state = std::move(read); }); }));
    return state;
  }

  Status WriteDatabase(const std::string& name, const Transition& change) override {
    return Retrying([&] -> Status {
      HM_TRY(states_->rows().Begin());
      HM_TRY(WriteDatabaseRows(*states_, name, change));
      return states_->rows().Commit();
    });
  }

  bool IsTransactional() const override { return true; }

 private:
  Status Recovering(Status status) {
    if (status || !states_) return status;
    if (status.error().kind == ErrorKind::kUnreadable) {
      states_.reset();
    } else {
      states_->rows().RollBack();
    }
    return status;
  }

  Status Retrying(const std::function<Status()>& read) {
    for (int failures = 0;; ++failures) {
      if (!states_) HM_TRY(Connect());
      Status status = Recovering(read());
      if (status || status.error().kind != ErrorKind::kUnreadable || failures >= access_.policy.retries) return status;
    }
  }

  Result<std::vector<State>> Fetch(const std::string& table, const Strings& items, const Extent& extent,
                                   bool to_write) {
    const bool of_table = items == Strings{""};
    std::vector<StoredItem> found;
    const auto read = [&] -> Status {
      if (to_write) HM_TRY(states_->rows().Begin());
      // Every write locks the table's row first, so this waits for any that is still open.
      HM_ASSIGN(table_, states_->ReadTable(table, of_table ? extent : Extent()));
      HM_ASSIGN(found, of_table ? std::vector{table_} : states_->ReadPartitions(table_, items, extent));
      return {};
    };
    HM_TRY(Retrying(read));
    if (std::exchange(table_name_, table) != table) known_lists_.clear();
    held_.clear();
    std::vector<State> states;
    for (std::size_t i = 0; i < items.size(); ++i) {
      states.push_back(std::exchange(found[i].state, {}));
      if (to_write) held_.emplace(items[i], std::move(found[i]));
    }
    return states;
  }

  Status Change(std::span<const Transition> transitions, const Options& options) {
    std::vector<ItemEdit> added;
    std::vector<ItemEdit> altered;
    std::vector<ItemEdit> dropped;
    for (const Transition& change : transitions) {
      (change.from.empty() ? added
       : change.to.empty() ? dropped
                           : altered)
          .emplace_back(InStoredSpelling(change, table_.state), held_.at(change.item));
    }
    const bool of_table = transitions[0].item.empty();
    if (table_.id.empty() && !of_table) return Invalid("the table is gone");
    SqlEdit edit{*states_, states_->rows(), table_, !source_.IsLive(), known_lists_};
    edit.rows.StoreUtf8InLatin1(HoldsUtf8InLatin1(table_.state));
    HM_TRY(RefuseSharedRows(edit.rows, altered));
    HM_TRY(RefuseSharedRows(edit.rows, dropped));
    HM_TRY(of_table && !dropped.empty() ? DeleteTable(edit, dropped[0]) : DeletePartitions(edit, dropped));
    HM_TRY(of_table && !added.empty() ? InsertTable(edit, table_name_, options.like, added[0])
                                      : InsertPartitions(edit, table_name_, added));
    HM_TRY(WriteFields(edit, added));
    HM_TRY(WriteFields(edit, altered));
    return RemoveUnusedLists(edit);
  }

  MetastoreSource source_;
  Access access_;
  bool writes_;
  std::unique_ptr<SqlStates> states_;  ///< Null after a connection is lost.
  std::string table_name_;
  StoredItem table_;
  std::map<std::string, StoredItem> held_;
  Parameters known_lists_;
};

}  // namespace

Result<std::unique_ptr<CatalogWriter>> OpenSqlWriter(const MetastoreSource& source, const Access& access, bool writes) {
  auto writer = std::make_unique<SqlWriter>(source, access, writes);
  HM_TRY(writer->Connect());
  return writer;
}

}  // namespace hivemend
