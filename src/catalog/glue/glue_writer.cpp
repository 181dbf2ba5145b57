#include "catalog/glue/glue_writer.h"

#include <algorithm>

#include "catalog/glue/glue_edits.h"
#include "catalog/glue/glue_statistics.h"
#include "catalog/glue/glue_tables.h"

namespace hivemend {
namespace {

bool ChangesObject(const Transition& change) {
  return std::ranges::any_of(change.Changed(),
                             [](const std::string& field) { return !field.starts_with(state::kStatistics); });
}

class GlueWriter : public CatalogWriter {
 public:
  explicit GlueWriter(GlueApi api) : api_(std::move(api)), workers_(api_.policy().max_requests) {}

  Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) override {
    name_ = table;
    HM_ASSIGN(seen_, GlueEdits(api_, table).Fetch(items));
    std::vector<State> states(items.size());
    std::vector<Status> read(items.size());
    workers_.ForEach(extent.whole || !extent.statistics.empty() ? items.size() : 0,
                     [&](std::size_t i) { read[i] = AddStatistics(items[i], extent, states[i]); });
    for (std::size_t i = 0; i < items.size(); ++i) {
      HM_TRY(read[i]);
      const auto found = seen_.find(items[i]);
      if (found == seen_.end()) continue;
      states[i].merge(items[i].empty() ? StateOfGlueTable(found->second) : StateOfGluePartition(found->second));
      if (extent.with_output_format)
        states[i][state::kOutputFormat] = found->second["StorageDescriptor"]["OutputFormat"].AsString();
      if (extent.with_skewed) states[i].merge(GlueSkewedPlaces(found->second));
      if (extent.whole && !items[i].empty()) states[i][state::kRecord] = AsPartitionInput(found->second).DumpExactly();
    }
    return states;
  }

  Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items,
                                         const Extent& extent) override {
    const bool is_itself = items == Strings{""};
    HM_ASSIGN(table_, is_itself ? Json() : TableNamed(table));
    HM_ASSIGN(std::vector<State> states, Read(table, items, extent));
    if (is_itself && !seen_.empty()) table_ = seen_.at("");
    return states;
  }

  Result<Strings> PartitionNames(const std::string& table) override {
    HM_ASSIGN(const Json found, TableNamed(table));
    Strings names;
    HM_TRY(ForEachGluePartition(api_, table, GlueNamesIn(found["PartitionKeys"]), true, workers_,
                                [&](const std::string& name, const Json&) {
                                  names.push_back(name);
                                  return true;
                                }));
    return names;
  }

  Status Write(std::span<const Transition> transitions, const Options& options) override {
    if (transitions.empty()) return {};
    const bool creates_table = transitions[0].item.empty() && transitions[0].from.empty();
    const Result<Json> model = creates_table ? TableNamed(options.like) : table_;
    if (!model) return Invalid("{}", model.error().message);
    HM_TRY(CheckGlueTableWritable(creates_table ? options.like : name_, *model,
                                  Contains(transitions[0].Changed(), state::kColumns) && !transitions[0].from.empty() &&
                                      !transitions[0].to.empty()));
    const auto make = [&](const Transition& change) {
      if (creates_table) return NewGlueTable(*model, SplitTableName(name_).second, change.to);
      return change.to.contains(state::kRecord) ? Json::Parse(change.to.at(state::kRecord)).value_or(Json())
                                                : NewGluePartition(table_, change);
    };
    std::map<std::pair<bool, bool>, std::vector<Transition>> by_kind;
    for (const Transition& change : transitions) {
      if (ChangesObject(change)) by_kind[{change.from.empty(), change.to.empty()}].push_back(change);
    }
    for (const auto& [kind, changes] : by_kind) HM_TRY(GlueEdits(api_, name_).Write(changes, seen_, make));
    std::vector<Status> written(transitions.size());
    workers_.ForEach(transitions.size(), [&](std::size_t i) {
      if (!transitions[i].to.empty())
        written[i] = GlueStatistics(api_, name_, GlueValuesOf(transitions[i].item)).Write(transitions[i]);
    });
    for (const Status& each : written) HM_TRY(each);
    return {};
  }

  Result<State> ReadDatabase(const std::string& name) override {
    HM_ASSIGN(const Json reply, api_.Call("GetDatabase", Json::Object{{"Name", name}}));
    return State{{state::kExists, "true"},
                 {state::kLocation, reply["Database"]["LocationUri"].AsString()},
                 {state::kManagedLocation, ""}};
  }

  Status WriteDatabase(const std::string& name, const Transition& change) override {
    for (int failures = 1;; ++failures) {
      const Result<Json> found = api_.Call("GetDatabase", Json::Object{{"Name", name}});
      if (!found) return Invalid("{}", found.error().message);
      const Json& database = (*found)["Database"];
      if (database["LocationUri"].AsString() != Lookup(change.from, state::kLocation))
        return Invalid("the database was changed by another writer meanwhile");
      const Json input = WithMember(AsDatabaseInput(database), "LocationUri", Lookup(change.to, state::kLocation));
      const Result<Json> written =
          api_.CallOnce("UpdateDatabase", Json::Object{{"Name", name}, {"DatabaseInput", input}});
      if (written || written.error().kind == ErrorKind::kUnreadable) return written.transform([](const Json&) {});
      if (written.error().kind != ErrorKind::kNotSent || !api_.WaitsToRetry(failures))
        return Invalid("{}", written.error().message);
    }
  }

  bool IsTransactional() const override { return false; }
  std::size_t ItemsToACall() const override { return GlueEdits::kPartitionsToAWrite; }

 private:
  /// Null if there is none.
  Result<Json> TableNamed(const std::string& table) const {
    return GlueEdits(api_, table).Fetch({""}).transform([](GlueEdits::Objects found) { return found[""]; });
  }

  Status AddStatistics(const std::string& item, const Extent& extent, State& state) const {
    const auto object = seen_.find(item);
    if (object == seen_.end()) return {};

    const Strings columns =
        extent.whole ? GlueNamesIn(object->second["StorageDescriptor"]["Columns"]) : extent.statistics;
    const Result<Json::Array> found = GlueStatistics(api_, name_, GlueValuesOf(item)).Read(columns);
    if (!found) return found.error().kind == ErrorKind::kUnsupported ? Status() : std::unexpected(found.error());
    for (const Json& each : *found) state[state::kStatistics + each["ColumnName"].AsString()] = each.DumpExactly();
    return {};
  }

  GlueApi api_;
  Workers workers_;
  std::string name_;
  Json table_;
  GlueEdits::Objects seen_;
};

}  // namespace

Result<std::unique_ptr<CatalogWriter>> OpenGlueWriter(const MetastoreSource& source, const Access& access,
                                                      bool /*writes*/) {
  HM_ASSIGN(GlueApi api, GlueApi::Connect(source, access));
  return std::make_unique<GlueWriter>(std::move(api));
}

Result<WriteLimits> ReadGlueLimits(const MetastoreSource& source, const Access& access) {
  HM_ASSIGN(const GlueApi api, GlueApi::Connect(source, access));
  return WriteLimits{.checks_types = false,
                     .moves_resources = false,
                     .check_write = [api](const Table& table, bool changes_columns) -> Status {
                       HM_ASSIGN(GlueEdits::Objects found, GlueEdits(api, table.FullName()).Fetch({""}));
                       return CheckGlueTableWritable(table.FullName(), found[""], changes_columns);
                     }};
}

}  // namespace hivemend
