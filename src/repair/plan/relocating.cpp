#include "repair/plan/relocating.h"

#include <algorithm>

#include "base/wording.h"
#include "model/shown_parameters.h"
#include "repair/move_safety.h"
#include "repair/plan/back_end_limits.h"

namespace hivemend {
namespace {

/// What the metastore's texts say of the old prefix.
struct Mentions {
  std::map<std::int64_t, State> relocated;  ///< By table, each location with the name of its parameter.
  std::map<std::int64_t, Strings> fixed;    ///< The names of the texts that stay as they are. 0 is no table.
  bool has_skewed = false;
};

class Relocator {
 public:
  Relocator(const PlanContext& context, const PrefixChange& change, Plan& plan)
      : context_(context), warehouse_(context.scan.warehouse), change_(change), plan_(plan) {}

  Status ReadMentions() {
    const Location old = Location::Parse(change_.from);
    const std::string sought = Lower(old.authority.empty() ? old.path : old.authority);
    return warehouse_.catalog().ReadMentions([&](std::int64_t table, std::string_view key, std::string_view text) {
      const bool is_relocated =
          EqualsIgnoringCase(key, "path") ||
          Contains({"avro.schema.url", "storage.location.template", "skewed location", "function resource", ""}, key);
      if (is_relocated && change_.Of(text)) {
        mentions_.has_skewed = mentions_.has_skewed || key == "skewed location";
        mentions_.relocated[table][std::string(text)] = key;
      } else if (!is_relocated && Lower(text).contains(sought) && text.contains(old.path)) {
        AddOnce(mentions_.fixed[table], std::string(key));
      }
    });
  }

  void AddDatabase(const Database& database) {
    Change change{{kDatabaseItem}};
    std::vector<PlaceChange> places;
    for (const std::string& location : database.locations) {
      const std::optional<std::string> moved = change_.Of(location);
      if (!moved) continue;
      if (!context_.limits.moves_databases) {
        Decline(database.name,
                "a server before Hive 3 does not change a database's location; give -m with the metastore's database");
        break;
      }
      const char* field = change.after.contains(state::kLocation) ? state::kManagedLocation : state::kLocation;
      change.before[field] = location;
      change.after[field] = *moved;
      places.push_back({location, *moved, PlaceChange::Proof::kExists});
    }
    std::size_t resources = 0;
    for (const std::string& resource : database.resources) {
      const std::optional<std::string> moved = change_.Of(resource);
      if (!moved) continue;
      if (!context_.limits.moves_resources) {
        Decline(database.name, "Thrift cannot change a function's jars, such as " + resource +
                                   "; give -m with the metastore's database, or create the function again");
        break;
      }
      places.push_back({resource, *moved});
      ++resources;
    }
    if (places.empty()) return;
    if (const Status proved = Prove(std::move(places)); !proved) return Decline(database.name, proved.error().message);
    Strings parts(change.after.empty() ? 0 : 1, "the database's location");
    if (resources > 0) parts.push_back(Count(resources, "resource") + " of its functions");
    Add({.name = database.name, .is_database = true},
        {Step(&step_type::kRelocateDatabase, Listed(parts), std::move(change))});
  }

  void AddTable(const TableOutline& outline) {
    const Status added =
        warehouse_.catalog().ReadTable(outline).and_then([&](const Table& table) { return PlanTable(table); });
    if (!added) Decline(outline.table.FullName(), added.error().message);
    ++context_.scan.progress.tables;
  }

  void NameOtherTexts(bool is_whole) {
    if (is_whole) left_.append_range(mentions_.fixed[0]);
    if (!left_.empty())
      plan_.cautions.push_back(
          fmt::format("These texts seem to name the old prefix, and stay as they are: {}.", Listed(left_, 20)));
  }

 private:
  Status Prove(std::vector<PlaceChange> places) const {
    return ProveRelocation(warehouse_.resolver(), change_.compares, std::move(places),
                           warehouse_.access().policy.max_requests);
  }

  void Decline(const std::string& name, std::string reason) { plan_.declined.push_back({name, "", std::move(reason)}); }

  static PlanStep Step(const StepType* type, std::string_view what, Change change) {
    return {
        .type = type,
        .summary = fmt::format("change the prefix in {}", what),
        .evidence = Proved(
            "each new place exists and, where the old one can still be listed, has files of the same names and sizes"),
        .changes = {std::move(change)}};
  }

  void Add(PlannedTable table, std::vector<PlanStep> steps) {
    for (PlanStep& step : steps) {
      step.table = table.name;
      step.id = static_cast<int>(plan_.steps.size()) + 1;
      plan_.steps.push_back(std::move(step));
    }
    plan_.tables.push_back(std::move(table));
  }

  /// With nothing to compare, the metastore's own count can still show a copy that has not arrived.
  Status CheckIsFilled(const std::string& location, const BasicStatistics& statistics) const {
    const std::optional<std::string> moved = change_.Of(location);
    if (!moved || statistics.bytes <= 0 ||
        (change_.compares && warehouse_.resolver().Resolve(location).and_then(&Address::Probe)))
      return {};
    HM_ASSIGN(const Inventory files, InventoryAt(warehouse_.resolver(), *moved));
    if (std::ranges::any_of(files, &InventoryItem::IsData)) return {};
    return Invalid("{} holds no data, and the metastore counts {} there", *moved,
                   ByteSize(static_cast<std::uint64_t>(statistics.bytes)));
  }

  /// Gives the names of those that change. The model lacks a partition's `path` and its skewed values, so where
  /// those may change, all are named.
  Result<Strings> ProvePartitions(const Table& table, bool takes_all) const {
    Strings names;
    Status proved;
    HM_TRY(warehouse_.catalog().ReadPartitions(table, [&](const std::vector<Partition>& batch) {
      std::vector<PlaceChange> places;
      for (const Partition& partition : batch) {
        const std::optional<std::string> moved = change_.Of(partition.location);
        if (moved) places.push_back({partition.location, *moved});
        if (moved || takes_all) names.push_back(partition.name);
      }
      if (proved) proved = Prove(std::move(places));
      std::vector<Status> filled(proved ? batch.size() : 0);
      context_.scan.workers.ForEach(
          filled.size(), [&](std::size_t i) { filled[i] = CheckIsFilled(batch[i].location, batch[i].statistics); });
      for (const Status& each : filled) proved = proved ? each : proved;
    }));
    return proved.transform([&] { return std::move(names); });
  }

  Status CheckServerTakes(Table table) const {
    const auto found = std::ranges::find(warehouse_.databases(), table.database, &Database::name);
    if (found == warehouse_.databases().end() || !change_.Of(table.location)) return {};
    Database database = *found;
    for (const char* which : {"the undo", "this"}) {
      if (const std::string objection = context_.limits.LocationObjection(table, database); !objection.empty())
        return Invalid("the server would refuse {}: {}; give -m with the metastore's database", which, objection);
      table.location = change_.Of(table.location).value_or(table.location);
      for (std::string& location : database.locations) location = change_.Of(location).value_or(location);
    }
    return {};
  }

  Strings CautionsFor(const Table& table) {
    Strings cautions;
    if (const Strings& keys = mentions_.fixed[table.id]; !keys.empty())
      cautions.push_back(
          fmt::format("These texts of it seem to name the old prefix, and stay as they are: {}.", Listed(keys, 10)));
    if (!HasPlainFiles(KindOf(table)) && KindOf(table) != TableKind::kAcid)
      cautions.push_back(
          fmt::format("It is a table of the kind {}, whose own metadata may hold full paths. Those stay as they are.",
                      NameOf(KindOf(table))));
    if (table.storage->input_format.contains("Symlink"))
      cautions.emplace_back("Its files list full paths, which stay as they are.");
    const std::optional<std::string> moved = change_.Of(table.location);
    Strings owners = moved ? warehouse_.OwnersOf(warehouse_.resolver().Identity(*moved)) : Strings();
    std::erase(owners, table.FullName());
    if (!owners.empty())
      cautions.push_back(fmt::format("{} {} its new location too.", Listed(owners), Agree(owners, "uses", "use")));
    return cautions;
  }

  Status PlanTable(const Table& table) {
    if (KindOf(table) == TableKind::kView)
      return Contains(mentions_.fixed[table.id], "query")
                 ? Invalid("it is a view whose query names the old prefix; create it again with the new one")
                 : Status();
    const State state = StateOf(table);
    const State fields = change_.FieldsOf(state);
    if (KindOf(table) == TableKind::kIceberg &&
        (!fields.empty() || change_.Of(Lookup(table.parameters, kMetadataPointer))))
      return Invalid(
          "Iceberg's own metadata names every file by its full path; use Iceberg's rewrite_table_path, and register "
          "the result");
    std::vector<PlaceChange> places = PlaceChangesOf(PlaceOwner::kTable, state, fields);
    const State& mentioned = mentions_.relocated[table.id];
    for (const auto& [location, key] : mentioned) {
      if (key == "avro.schema.url") places.push_back({WithoutCredentials(location), change_.Of(location).value_or("")});
    }
    const bool may_hide_more = !mentioned.empty() || (mentions_.has_skewed && table.storage->stored_as_subdirectories);
    HM_ASSIGN(const Strings partitions, table.IsPartitioned() ? ProvePartitions(table, may_hide_more) : Strings());
    if (fields.empty() && partitions.empty() && !may_hide_more) {
      for (const std::string& key : mentions_.fixed[table.id])
        left_.push_back(fmt::format("{} of {}", key, table.FullName()));
      return {};
    }
    if (!table.problem.empty()) return Invalid("{}", table.problem);
    if (state.contains(state::kInCutover)) return Invalid("{}", kCutoverUnfinished);
    HM_TRY(Prove(std::move(places)));
    if (!table.IsPartitioned()) HM_TRY(CheckIsFilled(table.location, WholeTable(table).statistics));
    HM_TRY(CheckServerTakes(table));
    PlannedTable planned{.name = table.FullName(), .cautions = CautionsFor(table)};
    planned.preconditions.table =
        Concealed(Patched({},
                          {state::kCreated, state::kKeys, "parameter:spark.sql.sources.provider",
                           "parameter:spark.sql.partitionProvider"},
                          state));
    std::vector<PlanStep> steps;
    if (!partitions.empty())
      steps.push_back(
          Step(&step_type::kRelocate, Count(partitions.size(), "partition"),
               {partitions, {{state::kLocation, change_.from + "/..."}}, {{state::kLocation, change_.to + "/..."}}}));
    Change own{{""}, {}, Concealed(fields)};
    own.before = Concealed(Patched({}, own.Touched(), state));
    if (!fields.empty() || may_hide_more)
      steps.push_back(Step(&step_type::kRelocate, "the table's own locations", std::move(own)));
    for (PlanStep& step : steps) HM_TRY(FitToBackEnd(context_, table, step, planned.cautions));
    Add(std::move(planned), std::move(steps));
    return {};
  }

  const PlanContext& context_;
  const Warehouse& warehouse_;
  const PrefixChange& change_;
  Plan& plan_;
  Mentions mentions_;
  Strings left_;  ///< Such texts of tables that have nothing else to change.
};

}  // namespace

Status PlanRelocation(const PlanContext& context, const std::vector<const TableOutline*>& tables,
                      const std::vector<Database>& databases, PrefixChange change, bool is_whole, Plan& plan) {
  const Resolver& resolver = context.scan.warehouse.resolver();
  const auto probe = [&](const std::string& prefix) {
    const Status found = resolver.Resolve(prefix).and_then(&Address::Probe);
    return found || found.error().kind == ErrorKind::kAbsent ? Status() : found;
  };
  // A --map may lead to only a part of either prefix.
  if (const Status found = probe(change.to); !found && resolver.Resolve(change.to))
    return Within("cannot list " + change.to, found.error());
  const Status reached = probe(change.from);
  change.compares = reached || !resolver.Resolve(change.from);
  Relocator relocator(context, change, plan);
  HM_TRY(relocator.ReadMentions());
  for (const Database& database : databases) relocator.AddDatabase(database);
  for (const TableOutline* outline : tables) relocator.AddTable(*outline);
  relocator.NameOtherTexts(is_whole);
  if (!reached && !plan.steps.empty())
    plan.cautions.push_back(
        fmt::format("No listing was compared where {} cannot be reached: {}.", change.from, reached.error().message));
  for (const std::string& gap : context.scan.warehouse.catalog().Info().omissions)
    plan.cautions.push_back(fmt::format("Some locations may be missed: {}.", gap));
  if (!plan.steps.empty())
    plan.cautions.emplace_back(
        "Stop what writes to the old places first: a file that comes there afterwards is not read.");
  plan.relocation = std::move(change);
  plan.privileges = PrivilegesFor(plan);
  return {};
}

}  // namespace hivemend
