#include "catalog/catalog_diff.h"

#include <algorithm>

#include "base/batches.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/rows/sql_states.h"
#include "catalog/snapshot.h"
#include "catalog/sql_catalog.h"

namespace hivemend {
namespace {

constexpr std::size_t kPartitionsAtOnce = 1000;

struct Side {
  SqlStates states;
  CopyGaps gaps;
  std::string hive_version;

  static Result<Side> Open(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
    HM_ASSIGN(SqliteDatabase database, OpenMetastoreCopy(source, access, scope));
    HM_ASSIGN(CopyGaps gaps, CopyGaps::Load(database));
    std::string version = MetastoreSchema::Read(database)
                              .and_then([&](const MetastoreSchema& schema) { return HiveVersionOf(database, schema); })
                              .value_or("");
    Result<RowStore> rows = RowStore::Open(ConnectToSqlite(std::move(database)), "");
    if (!rows) return Within(source.Described(), rows.error());
    return Side{SqlStates(*std::move(rows)), std::move(gaps), std::move(version)};
  }

  bool Lacks(const StoredItem& table) const { return gaps.unread_tables.contains(ParseInteger(table.id).value_or(-1)); }
};

/// Rows as words, without the columns that only some versions have or that a server stamps.
std::string RowWords(const Json& rows, const Strings& columns) {
  Strings lines;
  for (const Json& row : rows.Items()) {
    Strings cells;
    for (const std::string& column : columns) {
      if (!row[column].IsNull()) cells.push_back(row[column].AsString());
    }
    lines.push_back(Join(cells, " "));
  }
  std::ranges::sort(lines);
  return Join(lines, ", ");
}

State Comparable(State state, bool skips_statistics_and_grants) {
  const auto rows = [&](const std::string& field) { return Json::Parse(Lookup(state, field)).value_or(Json()); };
  const Json record = rows(state::kRecord);
  const Json grants = rows(state::kGrants);
  std::erase_if(state, [&](const auto& each) {
    return Contains({state::kRecord, state::kGrants, state::kCreated, state::kDdlTime}, each.first) ||
           (skips_statistics_and_grants && each.first.starts_with(state::kStatistics));
  });
  // Hive spells "none" as -1, and Glue as 0.
  if (Lookup(state, state::kBuckets) == "0") state[state::kBuckets] = "-1";
  const auto add = [&](const std::string& field, const std::string& words) {
    if (!words.empty()) state[field] = words;
  };
  add("bucket_columns", RowWords(record["BUCKETING_COLS"], {"INTEGER_IDX", "BUCKET_COL_NAME"}));
  add("sort_columns", RowWords(record["SORT_COLS"], {"INTEGER_IDX", "COLUMN_NAME", "ORDER"}));
  add("subdirectories", RowWords(record["SDS"], {"IS_STOREDASSUBDIRECTORIES"}) == "1" ? "true" : "");
  for (const Json& row : record["SD_PARAMS"].Items())
    state["storage:" + row["PARAM_KEY"].AsString()] = row["PARAM_VALUE"].AsString();
  for (const auto& [table, held] : skips_statistics_and_grants ? Json::Object() : grants.Members())
    add(table.contains("_COL_") ? "column_privileges" : "privileges",
        RowWords(held, {"PRINCIPAL_TYPE", "PRINCIPAL_NAME", "COLUMN_NAME", "TBL_PRIV", "TBL_COL_PRIV", "PART_PRIV",
                        "PART_COL_PRIV", "GRANT_OPTION"}));
  for (auto& [field, value] : state) {
    if (!field.starts_with(state::kStatistics)) continue;
    value = RowWords(rows(field), {"COLUMN_TYPE", "LONG_LOW_VALUE", "LONG_HIGH_VALUE", "DOUBLE_LOW_VALUE",
                                   "DOUBLE_HIGH_VALUE", "BIG_DECIMAL_LOW_VALUE", "BIG_DECIMAL_HIGH_VALUE", "NUM_NULLS",
                                   "NUM_DISTINCTS", "AVG_COL_LEN", "MAX_COL_LEN", "NUM_TRUES", "NUM_FALSES"});
  }
  return state;
}

Strings Union(Strings names, const Strings& more) {
  names.append_range(more);
  SortUnique(names);
  return names;
}

Table TableFrom(const std::string& full_name, const State& state) {
  auto [database, name] = SplitTableName(full_name);
  Table table{
      .database = std::move(database), .name = std::move(name), .type = std::string(Lookup(state, state::kType))};
  Restate(table, state);
  return table;
}

/// Neighbours are nearly always stored alike, and then share a descriptor.
void AddPartition(const std::string& name, const State& state, std::vector<Partition>& partitions) {
  StorageDescriptor storage;
  Restate(storage, state);
  const bool is_alike = !partitions.empty() && StateOf(*partitions.back().storage) == StateOf(storage);
  partitions.push_back(
      {name, std::string(Lookup(state, state::kLocation)),
       is_alike ? partitions.back().storage : std::make_shared<StorageDescriptor>(std::move(storage))});
}

bool ChangesReading(const Difference& difference) {
  const Transition& change = difference.change;
  return !change.from.empty() && !change.to.empty() && std::ranges::any_of(change.Changed(), BearsOnReading);
}

class CatalogComparison {
 public:
  CatalogComparison(Side before, Side after, const ChangeJudge& judge)
      : judge_(judge),
        before_(std::move(before)),
        after_(std::move(after)),
        skips_statistics_and_grants_(before_.gaps.lacks_statistics_and_grants ||
                                     after_.gaps.lacks_statistics_and_grants) {
    if (skips_statistics_and_grants_)
      found_.not_compared.emplace_back("column statistics and grants, which a copy through Thrift or from Glue lacks");
  }

  Result<Differences> Run(const std::function<bool(const std::string&)>& wants) && {
    if (!wants) HM_TRY(CompareDatabases());
    HM_ASSIGN(const Strings old_names, before_.states.TableNames());
    HM_ASSIGN(const Strings new_names, after_.states.TableNames());
    for (const std::string& table : Union(old_names, new_names)) {
      if (!wants || wants(table)) HM_TRY(CompareTable(table));
    }
    return std::move(found_);
  }

 private:
  void Note(Difference difference) {
    Transition& change = difference.change;
    if (change.from.empty() == change.to.empty()) {
      change = {change.item, Comparable(std::move(change.from), skips_statistics_and_grants_),
                Comparable(std::move(change.to), skips_statistics_and_grants_)};
      Strings fields = change.Changed();
      std::erase_if(fields, [&](const std::string& field) {
        return SameValue(field, FieldOf(change.from, field), FieldOf(change.to, field));
      });
      if (fields.empty()) return;
      fields.emplace_back(state::kExists);
      change = {change.item, Patched({}, fields, change.from), Patched({}, fields, change.to)};
    } else {
      for (State* state : {&change.from, &change.to}) *state = Patched({}, {state::kExists}, *state);
    }
    found_.changes.push_back(std::move(difference));
  }

  Status CompareDatabases() {
    HM_ASSIGN(auto old_ones, before_.states.Databases());
    HM_ASSIGN(auto new_ones, after_.states.Databases());
    // Glue gives a database no owner.
    if (IsGlueVersion(before_.hive_version) != IsGlueVersion(after_.hive_version)) {
      for (auto* side : {&old_ones, &new_ones}) {
        for (auto& [name, state] : *side) state.erase(state::kOwner);
      }
    }
    for (const auto& [name, state] : new_ones) old_ones.try_emplace(name);
    for (const auto& [name, state] : old_ones) Note({.database = name, .change = {"", state, new_ones[name]}});
    return {};
  }

  Status CompareTable(const std::string& table) {
    const Extent whole{.whole = true};
    HM_ASSIGN(const StoredItem was, before_.states.ReadTable(table, whole));
    HM_ASSIGN(const StoredItem is, after_.states.ReadTable(table, whole));
    if (before_.Lacks(was) || after_.Lacks(is)) {
      found_.not_compared.push_back(table + ", which the server did not return");
      found_.is_complete = false;
      return {};
    }
    const std::size_t first = found_.changes.size();
    Note({.table = table, .change = {"", was.state, is.state}});
    if (was.id.empty() || is.id.empty()) return {};
    HM_ASSIGN(const Strings old_names, before_.states.PartitionNames(was));
    HM_ASSIGN(const Strings new_names, after_.states.PartitionNames(is));
    for (const Strings& batch : InBatchesOf(Union(old_names, new_names), kPartitionsAtOnce)) {
      HM_ASSIGN(std::vector<StoredItem> old_ones, before_.states.ReadPartitions(was, batch, whole));
      HM_ASSIGN(std::vector<StoredItem> new_ones, after_.states.ReadPartitions(is, batch, whole));
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (old_ones[i].state != new_ones[i].state)
          Note({.table = table, .change = {batch[i], std::move(old_ones[i].state), std::move(new_ones[i].state)}});
      }
    }
    const std::span<Difference> own = std::span(found_.changes).subspan(first);
    if (std::ranges::none_of(own, ChangesReading)) return {};
    Strings common;
    std::ranges::copy_if(
        Union(old_names, {}), std::back_inserter(common),
        [sorted = Union(new_names, {})](const std::string& name) { return std::ranges::binary_search(sorted, name); });
    return Judge(table, was, is, common, own);
  }

  Status Judge(const std::string& table, const StoredItem& was, const StoredItem& is, const Strings& partitions,
               std::span<Difference> changes) {
    TableVersions versions{.before = TableFrom(table, was.state),
                           .after = TableFrom(table, is.state),
                           .hive_version = after_.hive_version};
    if (Lookup(was.state, state::kCreated) != Lookup(is.state, state::kCreated) && versions.before.DropDeletesData())
      return {};
    for (const Strings& batch : InBatchesOf(partitions, kPartitionsAtOnce)) {
      HM_ASSIGN(const std::vector<StoredItem> old_ones, before_.states.ReadPartitions(was, batch, {}));
      HM_ASSIGN(const std::vector<StoredItem> new_ones, after_.states.ReadPartitions(is, batch, {}));
      for (std::size_t i = 0; i < batch.size(); ++i) {
        AddPartition(batch[i], old_ones[i].state, versions.partitions_before);
        AddPartition(batch[i], new_ones[i].state, versions.partitions_after);
      }
    }
    const std::vector<Finding> findings = judge_(versions);
    for (Difference& each : changes) each.is_harmful = !findings.empty() && ChangesReading(each);
    found_.findings.append_range(findings);
    return {};
  }

  const ChangeJudge& judge_;
  Side before_;
  Side after_;
  bool skips_statistics_and_grants_;
  Differences found_;
};

}  // namespace

Result<Differences> CompareCatalogs(const MetastoreSource& before, const MetastoreSource& after, const Access& access,
                                    const std::function<bool(const std::string&)>& wants, const ChangeJudge& judge) {
  const CopyScope scope{.wants = wants, .for_snapshot = true};
  HM_ASSIGN(Side old_side, Side::Open(before, access, scope));
  HM_ASSIGN(Side new_side, Side::Open(after, access, scope));
  return CatalogComparison(std::move(old_side), std::move(new_side), judge).Run(wants);
}

}  // namespace hivemend
