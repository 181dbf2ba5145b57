#include "catalog/glue/glue_copy.h"

#include <deque>
#include <ranges>

#include "catalog/glue/glue_tables.h"
#include "catalog/glue/glue_versions.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

std::vector<Caveat> GlueCaveats() {
  return {{"column-index-broken", "Glue has no INTEGER_IDX", true},
          {"metastore-debris", "Glue has no unused rows", true},
          {"orphan-data",
           "Glue leaves out the tables that Lake Formation hides from this user, whose data then looks orphaned"}};
}

class GlueCopier {
 public:
  GlueCopier(const GlueApi& api, GlueCopy& copy) : api_(api), copy_(copy) {}

  Status Run() {
    HM_ASSIGN(const Json::Array databases, api_.All("GetDatabases", Json::Object{{"MaxResults", 100}}, "DatabaseList"));
    if (databases.empty()) return Invalid("it shows this user no database; are the region and the account right?");
    catalog_id_ = databases[0]["CatalogId"].AsString();
    copy_.workers.ForEach(databases.size(), [&](std::size_t i) { CopyDatabase(databases[i]); });
    HM_TRY(outage_);
    // In order, so that the same link stands for its target each time.
    std::ranges::sort(links_, {}, [](const Link& each) { return std::pair(each.database, each.name); });
    for (const Link& link : links_) Follow(link);
    CopyDetails();
    std::ranges::sort(copy_.gaps.unknown_locations);
    return {};
  }

 private:
  /// A resource link to a table or, with no name, to a database.
  struct Link {
    std::int64_t database_id = 0;
    std::string database;
    std::string name;
    Json target;
  };

  void CopyDatabase(const Json& database) {
    const std::string& name = database["Name"].AsString();
    std::unique_lock lock(copy_.mutex);
    const std::int64_t id = copy_.rows.AddDatabase(database);
    if (database["TargetDatabase"].IsObject()) return links_.push_back({id, name, "", database["TargetDatabase"]});
    lock.unlock();
    // Its tables are those of a warehouse or a database, and not of this catalog.
    if (database["FederatedDatabase"].IsObject()) return;
    Status read = EachTable(api_, name, [&](const Json& table) {
      if (table["TargetTable"].IsObject())
        return links_.push_back({id, name, table["Name"].AsString(), table["TargetTable"]});
      AddTable(api_, name + "." + table["Name"].AsString(), {id, name, table["Name"].AsString()}, table);
    });
    if (read && (copy_.scope.for_references || copy_.scope.for_snapshot)) CopyFunctions(id, name);
    lock.lock();
    if (!read && read.error().kind == ErrorKind::kUnreadable) outage_ = read;
    if (!read && read.error().kind != ErrorKind::kAbsent)
      copy_.gaps.unknown_locations.push_back(
          fmt::format("the database {} could not be read: {}", name, read.error().message));
  }

  /// `take` holds the mutex.
  Status EachTable(const GlueApi& api, const std::string& database, const std::function<void(const Json&)>& take) {
    std::set<std::string> seen;
    return api.EachPage("GetTables", Json::Object{{"DatabaseName", database}, {"MaxResults", 100}}, "TableList",
                        [&](const Json::Array& page) {
                          const std::scoped_lock lock(copy_.mutex);
                          for (const Json& table : page) {
                            if (seen.insert(table["Name"].AsString()).second) take(table);
                          }
                          return true;
                        });
  }

  void AddTable(const GlueApi& api, std::string own_name, const Link& place, const Json& table) {
    const std::int64_t id = copy_.rows.AddTable(place.database_id, place.name, table);
    if (table["IsRegisteredWithLakeFormation"].AsBool()) copy_.gaps.governed_tables.insert(id);
    const bool is_view = GlueTableType(table) == "VIRTUAL_VIEW";
    tables_.push_back({{id, place.database, place.name, table["ViewExpandedText"].AsString()},
                       &api,
                       std::move(own_name),
                       is_view ? Strings() : GlueNamesIn(table["PartitionKeys"]),
                       is_view ? Strings() : GlueNamesIn(table["StorageDescriptor"]["Columns"]),
                       table["VersionId"].AsString() != "0"});
  }

  void CopyFunctions(std::int64_t database_id, const std::string& database) {
    const Result<Json::Array> functions = api_.All(
        "GetUserDefinedFunctions", Json::Object{{"DatabaseName", database}, {"Pattern", ".*"}, {"MaxResults", 100}},
        "UserDefinedFunctions");
    const std::scoped_lock lock(copy_.mutex);
    if (!functions && functions.error().kind != ErrorKind::kUnsupported)
      copy_.gaps.omissions.push_back("its functions could not be listed: " + functions.error().message);
    for (const Json& function : functions.value_or(Json::Array())) copy_.rows.AddFunction(database_id, function);
  }

  /// Each table is judged once: under its own name if it is of this catalog, and otherwise under its first link's.
  void AddLinked(const GlueApi& api, const Link& link, const std::string& own_name, const Json& table) {
    const std::string& catalog = link.target["CatalogId"].AsString();
    const bool is_at_home = (catalog.empty() || catalog == catalog_id_) && api.region() == api_.region();
    const auto [first, is_new] =
        linked_.try_emplace({api.region(), catalog, own_name}, link.database + "." + link.name);
    if (is_new && !is_at_home) return AddTable(api, own_name, link, table);
    const auto [database, name] = SplitTableName(is_at_home ? own_name : first->second);
    const std::string query =
        fmt::format("SELECT * FROM `{}`.`{}`", ReplaceAll(database, "`", "``"), ReplaceAll(name, "`", "``"));
    tables_.push_back({{copy_.rows.AddLink(link.database_id, link.name, query), link.database, link.name, query}});
  }

  Status CopyLinked(const Link& link) {
    HM_ASSIGN(GlueApi opened, api_.CatalogOf(link.target));
    const GlueApi& api = others_.emplace_back(std::move(opened));
    const std::string& database = link.target["DatabaseName"].AsString();
    if (link.name.empty()) {
      return EachTable(api, database, [&](const Json& table) {
        const std::string& name = table["Name"].AsString();
        if (!table["TargetTable"].IsObject())
          AddLinked(api, {link.database_id, link.database, name, link.target}, database + "." + name, table);
      });
    }
    const std::string own_name = database + "." + link.target["Name"].AsString();
    HM_ASSIGN(const Json reply, api.Call("GetTable", AboutGlueTable(own_name, "Name")));
    AddLinked(api, link, own_name, reply["Table"]);
    return {};
  }

  void Follow(const Link& link) {
    const Status read = CopyLinked(link);
    if (read) return;
    if (!link.name.empty())
      copy_.gaps.unread_tables[copy_.rows.AddTable(link.database_id, link.name, Json())] =
          "it is a resource link whose target could not be read: " + read.error().message;
    if (read.error().kind != ErrorKind::kAbsent)
      copy_.gaps.unknown_locations.push_back(fmt::format("the target of the resource link {}{}{} could not be read",
                                                         link.database, link.name.empty() ? "" : ".", link.name));
  }

  void CopyDetails() {
    const auto names = std::ranges::to<std::vector>(tables_ | std::views::transform(&GlueTable::name));
    const std::set<std::int64_t> chosen = ChosenTables(copy_.scope, names);
    copy_.workers.ForEach(tables_.size(), [&](std::size_t i) {
      if (!chosen.contains(tables_[i].name.id)) return;
      CopyGlueTableDetails(copy_, tables_[i]);
      if (copy_.scope.with_events && tables_[i].has_versions) ReadVersions(tables_[i]);
    });
    std::ranges::stable_sort(alterations_, {}, &GlueAlteration::at);
    for (const GlueAlteration& each : alterations_) copy_.rows.AddAlteration(each.at, each.table, each.message);
    std::erase_if(tables_,
                  [&](const GlueTable& table) { return chosen.contains(table.name.id) || table.keys.empty(); });
    if (!copy_.scope.only_names && !CopyOthers()) copy_.gaps.caveats.push_back(OtherPartitionsUnread());
  }

  void ReadVersions(const GlueTable& table) {
    const Result<std::vector<GlueAlteration>> read =
        ReadGlueAlterations(*table.catalog, table.own_name, table.FullName());
    const std::scoped_lock lock(copy_.mutex);
    if (read) return alterations_.append_range(*read);
    if (!std::exchange(lacks_versions_, true))
      copy_.gaps.caveats.push_back({"", "Glue did not give the old versions of every table: " + read.error().message});
  }

  /// Whether the tables that were not chosen have few enough partitions to see if they overlap those that were.
  bool CopyOthers() {
    if (tables_.size() > kMaxOtherTables) return false;
    std::atomic<std::size_t> total = 0;
    std::atomic<bool> is_whole = true;
    copy_.workers.ForEach(tables_.size(), [&](std::size_t i) {
      const GlueTable& table = tables_[i];
      const auto add = [&](const std::string& name, const Json& partition) {
        const std::scoped_lock lock(copy_.mutex);
        copy_.rows.AddPartition(table.name.id, name, partition);
        return ++total <= kMaxOtherPartitions;
      };
      if (total > kMaxOtherPartitions ||
          !ForEachGluePartition(*table.catalog, table.own_name, table.keys, true, copy_.workers, add))
        is_whole = false;
    });
    return is_whole && total <= kMaxOtherPartitions;
  }

  const GlueApi& api_;
  GlueCopy& copy_;
  std::string catalog_id_;
  std::deque<GlueApi> others_;
  std::vector<GlueTable> tables_;
  std::vector<Link> links_;
  std::map<Strings, std::string> linked_;  ///< By region, catalog and name, the first link to a table.
  std::vector<GlueAlteration> alterations_;
  bool lacks_versions_ = false;
  Status outage_;
};

}  // namespace

Result<MetastoreCopy> CopyFromGlue(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
  const std::int64_t began = Now();
  HM_ASSIGN(const GlueApi api, GlueApi::Connect(source, access));
  HM_ASSIGN(SqliteDatabase database, NewCopyDatabase());
  CopyTables tables(database);
  GlueCopy copy{.scope = scope,
                .workers = Workers(access.policy.max_requests),
                .rows = GlueRows(tables),
                .gaps = {.caveats = GlueCaveats(), .may_hide_tables = true, .lacks_statistics_and_grants = true}};
  HM_TRY(copy.rows.Begin(std::string(kGlueVersion), false));
  HM_TRY(GlueCopier(api, copy).Run());
  HM_TRY(copy.rows.Finish());
  HM_TRY(copy.gaps.Save(database));
  HM_TRY(tables.Finish());
  return MetastoreCopy{std::move(database), began};
}

}  // namespace hivemend
