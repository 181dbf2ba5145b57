#include "repair/plan/renaming.h"

#include "base/wording.h"
#include "repair/plan/column_steps.h"
#include "repair/plan/file_tree.h"

namespace hivemend {
namespace {

class Renamer {
 public:
  Renamer(TablePlanner& planner, const std::string& new_name)
      : planner_(planner),
        warehouse_(planner.context.scan.warehouse),
        resolver_(warehouse_.resolver()),
        before_(planner.scanned.table),
        after_(before_) {
    std::tie(after_.database, after_.name) = SplitTableName(new_name);
  }

  Status Run() {
    HM_TRY(CheckNames());
    HM_TRY(ChooseLocation());
    planner_.planned.renamed_to = after_.FullName();
    planner_.planned.details.push_back(fmt::format("name: {} -> {}", before_.FullName(), after_.FullName()));
    // A server moves their statistics along only when it moves the directory itself, and then cannot drop the table.
    if (planner_.context.capabilities.renames_strand_statistics && before_.IsPartitioned()) DropPartitionStatistics();
    if (after_.location != before_.location) {
      HM_TRY(CheckServerTakesLocations());
      HM_TRY(MoveDirectory());
    } else {
      planner_.planned.details.push_back(
          fmt::format("LOCATION stays {}, because Hive does not move {}", before_.location,
                      before_.DropDeletesData() ? "a location that was set explicitly" : "an external table's"));
    }
    PlanStep last = TableStep(before_, after_, "", "rename the table",
                              Proved("name, LOCATION and `path` change in one write, so the server moves nothing"));
    if (last.changes.empty()) last.changes.push_back({{""}});
    last.changes[0].before[state::kName] = before_.FullName();
    last.changes[0].after[state::kName] = after_.FullName();
    steps_.push_back(std::move(last));
    HM_TRY(planner_.Propose(std::move(steps_)));
    planner_.current.facts.table = after_;
    Warn();
    return {};
  }

 private:
  const Database* DatabaseOf(const Table& table) const {
    const auto found = std::ranges::find(warehouse_.databases(), table.database, &Database::name);
    return found == warehouse_.databases().end() ? nullptr : &*found;
  }

  Status CheckNames() const {
    const TableFacts& facts = planner_.scanned;
    const TableKind kind = facts.format_marks.empty() ? facts.kind : facts.format_marks.begin()->first;
    if (!HasPlainFiles(kind)) return Invalid("it is of the kind {}, which its own engine must rename", NameOf(kind));
    if (before_.is_in_glue)
      return Invalid(
          "Glue has no rename; a copy under the new name would lose its versions, grants and statistics, and could not "
          "be undone");
    if (DatabaseOf(after_) == nullptr) return Invalid("there is no database {}", after_.database);
    if (warehouse_.Named(after_.FullName()) != nullptr) return Invalid("{} exists", after_.FullName());
    const auto catalog = [](const std::string& name) { return name.substr(0, name.find('#') + 1); };
    return catalog(before_.database) == catalog(after_.database)
               ? Status()
               : Invalid("a table cannot be moved to another catalog");
  }

  /// From Hive 4 a database has a second directory, for its managed tables.
  Status ChooseLocation() {
    const Strings& old_roots = DatabaseOf(before_)->locations;
    const Strings& new_roots = DatabaseOf(after_)->locations;
    for (std::size_t i = 0; i < old_roots.size() && !new_roots.empty() && before_.DropDeletesData(); ++i) {
      if (resolver_.Identity(before_.location) == resolver_.Identity(JoinPath(old_roots[i], before_.name)))
        after_.location = JoinPath(new_roots[std::min(i, new_roots.size() - 1)], after_.name);
    }
    if (resolver_.Identity(after_.location) == resolver_.Identity(before_.location)) after_.location = before_.location;
    const bool may_be_servers =
        before_.type == "MANAGED_TABLE" && after_.location == before_.location &&
        Contains({before_.name, after_.name}, Lower(BaseName(Location::Parse(before_.location).path)));
    const bool server_renames =
        planner_.context.capabilities.may_move_directories || planner_.context.options.as_hiveql;
    if (server_renames && (may_be_servers || IsTrue(before_.parameters, "TRANSLATED_TO_EXTERNAL")))
      return Invalid("the server might move its directory by itself, outside the journal; give -m with the database");
    return {};
  }

  /// It would refuse only once the files had moved.
  Status CheckServerTakesLocations() const {
    for (const Table* table : {&after_, &before_}) {
      const std::string objection = planner_.context.limits.LocationObjection(*table, *DatabaseOf(*table));
      if (!objection.empty())
        return Invalid("the server would refuse {} {}: {}; give -m with the database",
                       table == &after_ ? "the LOCATION" : "an undo back to", table->location, objection);
    }
    return {};
  }

  void DropPartitionStatistics() {
    Strings names;
    for (const PartitionFacts& partition : planner_.scanned.partitions) names.push_back(partition.name);
    steps_.push_back(
        StatisticsStep("", std::move(names), NamesOf(before_.columns()),
                       Proved("the server would leave them under the old name, and the journal keeps them")));
    planner_.Caution(
        "Through Thrift the partitions lose their column statistics. ANALYZE computes them again; a direct write keeps "
        "them.");
  }

  void MovePartitions() {
    const TableFacts& facts = planner_.scanned;
    const std::string root = resolver_.Identity(before_.location);
    std::vector<Change> changes;
    Strings outside;
    for (std::uint32_t i = 0; before_.IsPartitioned() && i < facts.partitions.size(); ++i) {
      const PartitionFacts& partition = facts.partitions[i];
      const std::string place =
          partition.odd_location.empty() ? JoinPath(root, partition.name) : resolver_.Identity(partition.odd_location);
      if (IsWithin(place, root)) {
        changes.push_back(Relocation(partition.name, facts.LocationOf(i), after_.location + place.substr(root.size())));
      } else {
        outside.push_back(partition.name);
      }
    }
    Strings& details = planner_.planned.details;
    if (!changes.empty())
      details.push_back(
          fmt::format("{}: {}/... -> {}/...", Count(changes.size(), "partition"), before_.location, after_.location));
    if (!outside.empty())
      details.push_back(fmt::format("outside the directory, and staying there: {}", Listed(outside)));
    steps_.push_back(RelocationStep("", std::move(changes)));
  }

  Status MoveDirectory() {
    const TableFacts& facts = planner_.scanned;
    const bool splits = facts.split_path && !SparkProvider(before_).empty();
    if (splits && resolver_.Identity(before_.spark_path) != resolver_.Identity(after_.location))
      return Invalid("its `path` is not its LOCATION; repair that first: hivemend plan repair {}",
                     ShellQuoted(before_.FullName()));
    if (facts.root == Presence::kUnknown)
      return Invalid("its directory could not be listed{}",
                     facts.not_checked.empty() ? "" : ": " + facts.not_checked[0].reason);
    if (!facts.foreign_hosts.empty() || !facts.not_checked.empty()) HM_TRY(CheckPartitionsAreKnown());
    HM_ASSIGN(FileTree tree, FileTree::Read(resolver_, before_.location));
    HM_ASSIGN(const FileTree there, FileTree::Read(resolver_, after_.location));
    if (there.EverHad(""))
      return Invalid("{} exists; if it is an orphan, `hivemend plan clean` can quarantine it", after_.location);
    Strings& details = planner_.planned.details;
    details.push_back(fmt::format("LOCATION: {} -> {}", before_.location, after_.location));
    if (!before_.spark_path.empty() && !facts.split_path) {
      after_.spark_path = after_.location;
      details.push_back(fmt::format("`path`: {} -> {}", before_.spark_path, after_.spark_path));
    }
    Preconditions& preconditions = planner_.planned.preconditions;
    preconditions.vacated = {tree.location()};
    preconditions.gathered[after_.location] = DataMarkOf(tree.Part(""));
    if (tree.EverHad("")) {
      steps_.push_back(MoveStep("", "move its directory", Proved("nothing else points to the old or the new directory"),
                                {tree.Take("", after_.location)}));
      planner_.planned.offline = "its files are not where the metastore says";
    }
    MovePartitions();
    SimulatedCatalog& simulated = planner_.draft.simulated();
    simulated.directories.Move(simulated.Identity(before_.location), simulated.Identity(after_.location));
    return {};
  }

  /// One under another name of the host may lie in the directory, and would be left pointing at nothing.
  Status CheckPartitionsAreKnown() const {
    for (const PartitionFacts& partition : planner_.scanned.partitions) {
      if (partition.directory.presence == Presence::kUnknown)
        return Invalid("the directory of {} could not be listed, so it may be inside the table's directory",
                       partition.name);
    }
    const auto of_rows = std::ranges::find(planner_.scanned.not_checked, "", &NotChecked::path);
    return of_rows == planner_.scanned.not_checked.end() ? Status()
                                                         : Invalid("not all of it could be read: {}", of_rows->reason);
  }

  void Warn() {
    for (const Consumer& consumer : planner_.context.lineage.ConsumersOf(before_.FullName())) {
      if (consumer.kind == "view")
        planner_.Caution(
            fmt::format("The view {} will break, until it is re-created with the new name.", consumer.name));
    }
    planner_.Caution("Ranger and Sentry policies match on names and paths. Change those that name the ones above.");
  }

  TablePlanner& planner_;
  const Warehouse& warehouse_;
  const Resolver& resolver_;
  const Table& before_;
  Table after_;
  std::vector<PlanStep> steps_;
};

}  // namespace

void PlanRenaming(TablePlanner& planner, const std::string& new_name) {
  if (const Status planned = Renamer(planner, new_name).Run(); !planned) planner.Decline("", planned.error().message);
}

}  // namespace hivemend
