#include "catalog/thrift/thrift_writer.h"

#include <algorithm>

#include "catalog/spelling.h"
#include "catalog/thrift/metastore_edits.h"
#include "catalog/thrift/name_matcher.h"
#include "catalog/thrift/record_state.h"
#include "catalog/thrift/thrift_databases.h"
#include "catalog/thrift/thrift_limits.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

Result<Records> GrantsIn(const State& state) {
  if (!state.contains(state::kGrants)) return Records();
  return Record::FromHex(Lookup(state, state::kGrants)).transform([](const Record& bag) { return bag[1].Items(); });
}

auto WhatIsGranted(const Record& grant) {
  namespace part = field::grant;
  return std::tuple(grant[part::kObject][part::kColumn].Text(), grant[part::kPrincipal].Text(),
                    grant[part::kPrincipalType].Integer(), grant[part::kDetails][part::kPrivilege].Text());
}

Status RestoreGrants(MetastoreEdits& edits, const Transition& change) {
  HM_ASSIGN(const Records held, GrantsIn(change.from));
  HM_ASSIGN(Records wanted, GrantsIn(change.to));
  std::erase_if(wanted,
                [&](const Record& grant) { return std::ranges::contains(held, WhatIsGranted(grant), WhatIsGranted); });
  return edits.Grant(wanted);
}

Status WriteStatistics(MetastoreEdits& edits, const std::string& name, const Transition& change) {
  Records restored;
  for (const std::string& each : change.Changed()) {
    if (!each.starts_with(state::kStatistics)) continue;
    const bool stays = change.to.contains(each);
    HM_ASSIGN(Record statistics, Record::FromHex(Lookup(stays ? change.to : change.from, each)));
    if (!stays) HM_TRY(edits.DeleteStatistics(name, statistics[field::statistics::kColumn].Text()));
    if (stays) restored.push_back(std::move(statistics));
  }
  return edits.SetStatistics(name, restored);
}

class ThriftWriter : public CatalogWriter {
 public:
  ThriftWriter(std::unique_ptr<ThriftSession> session, const MetastoreApi& api)
      : session_(std::move(session)), api_(api) {}

  Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) override {
    HM_TRY(Turn(table));
    HM_ASSIGN(const Records tables, api_.Tables(database_, {name_}));
    table_ = tables.empty() ? Record() : tables[0];
    held_.clear();
    if (!table_.IsSet()) return std::vector<State>(items.size());
    if (items == Strings{""}) {
      held_[""] = {"", table_, StateOfTable(table_)};
    } else {
      HM_TRY(FetchPartitions(items));
    }
    HM_TRY(AddStatistics(extent));
    HM_ASSIGN(const Records on_columns, extent.whole ? api_.PartitionColumnGrants(database_, name_) : Records());
    std::vector<State> states;
    for (const std::string& item : items) {
      const auto found = held_.find(item);
      if (found != held_.end() && extent.with_skewed)
        found->second.state.merge(SkewedPlacesOf(item.empty() ? table_[field::table::kStorage]
                                                              : found->second.record[field::partition::kStorage]));
      if (found != held_.end() && extent.with_output_format)
        found->second.state[state::kOutputFormat] =
            table_[field::table::kStorage][field::storage::kOutputFormat].Text();
      if (found != held_.end() && extent.whole) HM_TRY(AddWhole(found->second, on_columns));
      states.push_back(found == held_.end() ? State() : std::move(found->second.state));
    }
    return states;
  }

  Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items,
                                         const Extent& extent) override {
    return Read(table, items, extent);
  }

  Result<Strings> PartitionNames(const std::string& table) override {
    HM_TRY(Turn(table));
    HM_ASSIGN(Strings names, api_.PartitionNames(database_, name_));
    for (std::string& name : names) name = FromLatin1Column(name);
    return names;
  }

  Status Write(std::span<const Transition> transitions, const Options& options) override {
    if (transitions.empty()) return {};
    const State table = StateOfTable(table_);
    MetastoreEdits edits(*session_, database_, name_);
    if (transitions[0].item.empty() && transitions[0].to.empty()) return edits.DropTable();
    if (transitions[0].item.empty() && transitions[0].from.empty()) {
      HM_ASSIGN(const Records models, api_.Tables(database_, {SplitTableName(options.like).second}));
      return models.empty() ? Invalid("{} is gone", options.like)
                            : edits.CreateTable(NewTable(models[0], name_, transitions[0].to));
    }
    std::vector<Transition> changes;
    Records added;
    Strings dropped;
    for (const Transition& given : transitions) {
      const Transition change = InStoredSpelling(given, table);
      if (change.item.empty()) HM_TRY(CheckTypeSurvives(api_.Version(), table));
      if (change.to.empty()) dropped.push_back(held_.at(change.item).name);
      const bool restores = change.to.contains(state::kRecord);
      if (change.from.empty()) {
        HM_ASSIGN(added.emplace_back(),
                  restores ? Record::FromHex(change.to.at(state::kRecord)) : NewPartition(table_, change));
        held_[change.item] = {change.item, added.back()};
      }
      if (!change.to.empty() && (restores || !change.from.empty())) changes.push_back(change);
    }
    HM_TRY(edits.DropPartitions(dropped));
    HM_TRY(edits.AddPartitions(added));
    // The server edits the parameters as it takes statistics, so the objects go last.
    Records altered;
    for (const Transition& change : changes) {
      const Held& held = held_.at(change.item);
      HM_TRY(WriteStatistics(edits, held.name, change));
      HM_TRY(RestoreGrants(edits, change));
      altered.push_back(WithChange(held.record, change));
    }
    // The server can compare a parameter only if it stays.
    const std::string_view pointer =
        transitions[0].to.contains(state::kPointer) ? Lookup(transitions[0].from, state::kPointer) : "";
    return transitions[0].item.empty() ? edits.AlterTable(altered.at(0), options.lifts_type_check, pointer)
                                       : edits.AlterPartitions(altered);
  }

  Result<State> ReadDatabase(const std::string& name) override { return ReadThriftDatabase(api_, name); }
  Status WriteDatabase(const std::string& name, const Transition& change) override {
    return WriteThriftDatabase(*session_, api_, name, change);
  }

  bool IsTransactional() const override { return false; }

 private:
  struct Held {
    std::string name;  ///< As the server spells it.
    Record record;
    State state;
  };

  /// The server's own spelling of those of these decoded names that it has.
  static Strings Spelt(const Strings& names, Strings known) {
    std::erase_if(known, [&](const std::string& each) { return !Contains(names, FromLatin1Column(each)); });
    return known;
  }

  Status Turn(const std::string& table) {
    const auto [database, name] = SplitTableName(table);
    database_ = api_.DatabaseNamed(database);
    name_ = name;
    if (std::ranges::all_of(name, IsAscii)) return {};
    HM_ASSIGN(const Strings known, api_.TableNames(database_));
    for (const std::string& spelt : Spelt({name}, known)) name_ = spelt;
    return {};
  }

  Status FetchPartitions(Strings names) {
    if (!std::ranges::all_of(Join(names, ""), IsAscii)) {
      HM_ASSIGN(const Strings known, api_.PartitionNames(database_, name_));
      names = Spelt(names, known);
    }
    return names.empty() ? Status() : FetchNamed(names);
  }

  // A server may limit the size of a request.
  Status FetchNamed(std::span<const std::string> some) {
    const Strings names(some.begin(), some.end());
    Result<Records> partitions = api_.Partitions(database_, name_, names);
    if (!partitions && partitions.error().kind == ErrorKind::kInvalid && names.size() > 1) {
      HM_TRY(FetchNamed(some.first(some.size() / 2)));
      return FetchNamed(some.subspan(some.size() / 2));
    }
    if (!partitions) return std::unexpected(partitions.error());
    NameMatcher matcher(names);
    for (Record& partition : *partitions) {
      const std::string name = matcher.Take(partition);
      State state = StateOfPartition(partition);
      if (!name.empty()) held_[FromLatin1Column(name)] = {name, std::move(partition), std::move(state)};
    }
    return {};
  }

  /// The server neither shows nor takes the statistics of a column that the table lacks.
  Status AddStatistics(const Extent& extent) {
    Strings columns;
    for (const Record& column : table_[field::table::kStorage][field::storage::kColumns].Items()) {
      const std::string& name = column[field::column::kName].Text();
      if (extent.whole || Contains(extent.statistics, FromLatin1Column(name))) columns.push_back(name);
    }
    Strings partitions;
    for (const auto& [item, held] : held_) {
      if (!item.empty()) partitions.push_back(held.name);
    }
    if (columns.empty() || held_.empty()) return {};
    HM_ASSIGN(const auto found, api_.Statistics(database_, name_, columns, partitions));
    for (const auto& [name, statistics] : found) {
      const auto held = held_.find(FromLatin1Column(name));
      for (const Record& each : held == held_.end() ? Records() : statistics)
        held->second.state[state::kStatistics + FromLatin1Column(each[field::statistics::kColumn].Text())] = each.Hex();
    }
    return {};
  }

  Status AddWhole(Held& partition, const Records& on_columns) const {
    const Strings values = partition.record[field::partition::kValues].Texts();
    HM_ASSIGN(Records grants, api_.PartitionGrants(database_, name_, values));
    std::ranges::copy_if(on_columns, std::back_inserter(grants), [&](const Record& grant) {
      return grant[field::grant::kObject][field::grant::kValues].Texts() == values;
    });
    if (!grants.empty()) partition.state[state::kGrants] = Record().Set(1, Record::OfStructs(std::move(grants))).Hex();
    partition.state[state::kRecord] = partition.record.Hex();
    return {};
  }

  std::unique_ptr<ThriftSession> session_;
  MetastoreApi api_;
  DatabaseName database_;
  std::string name_;
  Record table_;
  std::map<std::string, Held> held_;
};

}  // namespace

Result<std::unique_ptr<CatalogWriter>> OpenThriftWriter(const MetastoreSource& source, const Access& access,
                                                        bool /*writes*/) {
  HM_ASSIGN(std::unique_ptr<ThriftSession> session, ThriftSession::Create(source, access));
  HM_ASSIGN(const MetastoreApi api, MetastoreApi::Probe(*session));
  HM_TRY(CheckThriftWrites(api.Version()));
  return std::make_unique<ThriftWriter>(std::move(session), api);
}

}  // namespace hivemend
