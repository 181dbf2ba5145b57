#include "repair/plan_json.h"

#include <algorithm>

#include "base/hash.h"
#include "base/unicode.h"
#include "repair/rewrite_json.h"

namespace hivemend {
namespace {

template <typename Item, typename Convert>
Json Each(const std::vector<Item>& items, Convert convert) {
  Json::Array list;
  list.reserve(items.size());
  for (const Item& item : items) list.emplace_back(convert(item));
  return list;
}

/// The same for any order of members, so that a file may pass through an editor or `jq`.
void AppendCanonical(const Json& json, bool is_top, std::string& text) {
  if (json.IsArray()) {
    text += '[';
    for (const Json& item : json.Items()) AppendCanonical(item, false, text);
    text += ']';
  } else if (json.IsObject()) {
    std::map<std::string_view, const Json*> members;
    for (const auto& [key, value] : json.Members()) {
      if (!is_top || !Contains({"hash", "created_at", "created_by", "sql", "rollback_sql"}, key))
        members.emplace(key, &value);
    }
    text += '{';
    for (const auto& [key, value] : members) {
      text += fmt::format("{}:{}", key.size(), key);
      AppendCanonical(*value, false, text);
    }
    text += '}';
  } else {
    text += json.IsString()    ? fmt::format("{}:{}", json.AsString().size(), json.AsString())
            : json.IsInteger() ? fmt::format("{},", json.AsInteger())
                               : json.Dump() + ",";
  }
}

Json StepJson(const PlanStep& step) {
  Json json = Json::Object{{"id", step.id},
                           {"kind", step.type->name},
                           {"table", step.table},
                           {"rule", Json::StringOrNull(step.rule)},
                           {"summary", step.summary},
                           {"why_safe", step.evidence.why},
                           {"changes", Each(step.changes,
                                            [](const Change& change) {
                                              return Json::Object{{"items", change.items},
                                                                  {"before", ToJson(change.before)},
                                                                  {"after", ToJson(change.after)},
                                                                  {"unset", change.unset}};
                                            })},
                           {"renames", Json::Object(step.renames.begin(), step.renames.end())},
                           {"lifts_type_check", step.lifts_type_check}};
  if (step.evidence.grade != Grade::kSuspected) json.Set("evidence", NameOf(step.evidence.grade));
  if (!step.subject.empty()) json.Set("subject", step.subject);
  if (step.cutover != Cutover::kEither) json.Set("only", step.cutover == Cutover::kOnline ? "online" : "offline");
  if (!step.sql.empty()) json.Set("sql", step.sql).Set("rollback_sql", step.rollback_sql);
  return json;
}

/// A stored step may have no grade, and is then given none.
Grade GradeNamed(std::string_view name) {
  for (const Grade grade : {Grade::kProved, Grade::kStated}) {
    if (name == NameOf(grade)) return grade;
  }
  return Grade::kSuspected;
}

Result<PlanStep> StepFrom(const Json& json) {
  HM_ASSIGN(const StepType* const type, FindStepType(json["kind"].AsString()));
  PlanStep step{static_cast<int>(json["id"].AsInteger()),
                type,
                json["table"].AsString(),
                json["rule"].AsString(),
                json["summary"].AsString(),
                {GradeNamed(json["evidence"].AsString()), json["why_safe"].AsString()}};
  for (const Json& change : json["changes"].Items())
    step.changes.push_back({change["items"].AsStrings(), StateFromJson(change["before"]),
                            StateFromJson(change["after"]), change["unset"].AsStrings()});
  step.renames.insert_range(StateFromJson(json["renames"]));
  step.lifts_type_check = json["lifts_type_check"].AsBool();
  step.subject = json["subject"].AsString();
  if (json["only"].IsString())
    step.cutover = json["only"].AsString() == "online" ? Cutover::kOnline : Cutover::kOffline;
  step.sql = json["sql"].AsStrings();
  step.rollback_sql = json["rollback_sql"].AsStrings();
  return step;
}

Json PreconditionsJson(const Preconditions& preconditions) {
  // A list in braces would copy each member.
  Json json;
  json.Set("table", ToJson(preconditions.table))
      .Set("storages", Each(preconditions.storages, [](const State& state) { return ToJson(state); }))
      .Set("partitions", Each(preconditions.partitions,
                              [](const Preconditions::Place& place) {
                                return Json::Array{place.name, place.storage, place.listing, place.location};
                              }))
      .Set("directories", ToJson(preconditions.directories))
      .Set("vacated", preconditions.vacated)
      .Set("gathered", ToJson(preconditions.gathered));
  return json;
}

Result<Preconditions> PreconditionsFrom(const Json& json) {
  Preconditions preconditions{.table = StateFromJson(json["table"]),
                              .directories = StateFromJson(json["directories"]),
                              .vacated = json["vacated"].AsStrings(),
                              .gathered = StateFromJson(json["gathered"])};
  for (const Json& storage : json["storages"].Items()) preconditions.storages.push_back(StateFromJson(storage));
  for (const Json& place : json["partitions"].Items()) {
    const Json::Array& parts = place.Items();
    if (parts.size() < 4 || !std::in_range<std::size_t>(parts[1].AsInteger()) ||
        parts[1].AsInteger() >= std::ssize(preconditions.storages))
      return Invalid("one of its partitions is damaged");
    preconditions.partitions.push_back({parts[0].AsString(), static_cast<std::size_t>(parts[1].AsInteger()),
                                        parts[3].AsString(), parts[2].AsString()});
  }
  std::ranges::sort(preconditions.partitions, {}, &Preconditions::Place::name);
  return preconditions;
}

Json TableJson(const PlannedTable& table) {
  Json json = Json::Object{
      {"table", table.name},
      {"is_orphan", table.is_orphan},
      {"renamed_to", Json::StringOrNull(table.renamed_to)},
      {"details", table.details},
      {"fixes", table.fixes},
      {"remaining", table.remaining},
      {"reads", Each(table.reads,
                     [](const ReadsBeforeAndAfter& each) {
                       return Json::Object{{"engine", each.engine}, {"before", each.before}, {"after", each.after}};
                     })},
      {"offline", Json::StringOrNull(table.offline)},
      {"cautions", table.cautions},
      {"consumers", ToJson(table.consumers)},
      {"verifications",
       Each(table.verifications,
            [](const Verification& each) { return Json::Object{{"query", each.query}, {"expected", each.expected}}; })},
      {"rewrite", table.rewrite ? ToJson(*table.rewrite) : Json()}};
  if (table.is_database) json.Set("is_database", true);
  if (table.migration) json.Set("migration", ToJson(*table.migration));
  json.Set("relies_on", PreconditionsJson(table.preconditions));
  return json;
}

Result<PlannedTable> TableFrom(const Json& json) {
  PlannedTable table{.name = json["table"].AsString(),
                     .fixes = json["fixes"].AsStrings(),
                     .remaining = json["remaining"].AsStrings(),
                     .offline = json["offline"].AsString(),
                     .cautions = json["cautions"].AsStrings(),
                     .is_orphan = json["is_orphan"].AsBool(),
                     .renamed_to = json["renamed_to"].AsString(),
                     .details = json["details"].AsStrings(),
                     .is_database = json["is_database"].AsBool()};
  for (const Json& each : json["reads"].Items())
    table.reads.push_back({each["engine"].AsString(), each["before"].AsString(), each["after"].AsString()});
  for (const Json& each : json["verifications"].Items())
    table.verifications.push_back({each["query"].AsString(), each["expected"].AsString()});
  for (const Json& each : json["consumers"].Items()) {
    table.consumers.push_back(
        {each["kind"].AsString(), each["name"].AsString(), each["engine"].AsString(), each["through"].AsString()});
    table.consumers.back().place.file = each["file"].AsString();
    table.consumers.back().place.line = static_cast<decltype(SourcePlace::line)>(each["line"].AsInteger());
  }
  if (json["rewrite"].IsObject()) {
    HM_ASSIGN(table.rewrite, RewriteFromJson(json["rewrite"]));
  }
  if (json["migration"].IsObject()) {
    HM_ASSIGN(Migration migration, MigrationFromJson(json["migration"]));
    table.migration = std::make_shared<Migration>(std::move(migration));
  }
  HM_ASSIGN(table.preconditions, PreconditionsFrom(json["relies_on"]));
  return table;
}

Status CheckSteps(const Plan& plan) {
  std::map<std::string_view, std::vector<const PlanStep*>> by_table;
  for (const PlannedTable& table : plan.tables) by_table.try_emplace(table.name);
  for (const PlanStep& step : plan.steps) {
    const auto own = by_table.find(step.table);
    const Status valid =
        own == by_table.end() ? Invalid("its table is not in the plan") : step.type->validate(plan, step);
    if (!valid) return Within(fmt::format("its step {} is damaged", step.id), valid.error());
    own->second.push_back(&step);
  }
  // The plan that an executor is sent has a rewrite and no steps.
  if (plan.steps.empty()) return {};
  for (const PlannedTable& table : plan.tables) {
    const std::vector<const PlanStep*>& steps = by_table.at(table.name);

    const auto has = [&](const StepType& type) { return std::ranges::contains(steps, &type, &PlanStep::type); };
    const bool is_whole = has(step_type::kStageFiles) == has(step_type::kSwitchLocation) &&
                          has(step_type::kStageFiles) == has(step_type::kSwitchBack) &&
                          has(step_type::kRetireFiles) == (table.rewrite && table.rewrite->compaction);
    const std::array of_migration{&step_type::kWriteIceberg, &step_type::kSwitchFormat};
    if (table.migration ? !std::ranges::equal(steps, of_migration, {}, &PlanStep::type)
                        : has(step_type::kWriteIceberg) || has(step_type::kSwitchFormat))
      return Invalid("its migration of {} lacks a part", table.name);
    if (table.rewrite && (!has(step_type::kReplaceFiles) || !is_whole || steps[0]->type != &step_type::kRewriteFiles))
      return Invalid("its rewrite of {} lacks a step", table.name);
  }
  return {};
}

}  // namespace

std::string HashOfPlan(const Json& json) {
  std::string text;
  AppendCanonical(json, true, text);
  return Sha256(text);
}

Json Seal(Plan& plan) {
  Json::Object members{
      {"format_version", kPlanFormatVersion},
      {"created_at", plan.created_at},
      {"created_by", plan.created_by},
      {"purpose", plan.purpose},
      {"metastore", plan.metastore.ToJson()},
      {"hive_version", plan.hive_version},
      {"warehouse", plan.warehouse},
      {"engines", plan.engines},
      {"switches", plan.switches},
      {"partition_filter", plan.partition_filter},
      {"depth", plan.depth},
      {"file_times", plan.has_whole_second_times ? "seconds" : "nanoseconds"},
      {"requires_offline", plan.RequiresOffline()},
      {"privileges", plan.privileges},
      {"other_metastores", plan.other_metastores},
      {"older_than", plan.older_than},
      {"cautions", plan.cautions},
      {"quarantined", Json::Object{{"files", plan.Quarantined().files}, {"bytes", plan.Quarantined().bytes}}},
      {"steps", Each(plan.steps, StepJson)},
      {"declined", Each(plan.declined,
                        [](const Declined& each) {
                          return Json::Object{{"table", each.table},
                                              {"rule", Json::StringOrNull(each.rule)},
                                              {"reason", each.reason},
                                              {"partitions", each.partitions},
                                              {"partition_count", each.partition_count},
                                              {"details", each.details}};
                        })},
      {"notes_left", plan.notes_left}};
  if (const std::optional<PrefixChange>& change = plan.relocation)
    members.emplace_back("relocation",
                         Json::Object{{"from", change->from}, {"to", change->to}, {"compares", change->compares}});
  if (plan.verdicts)
    members.emplace_back("verdicts", Each(*plan.verdicts, [](const MigrationVerdict& each) { return ToJson(each); }));
  members.emplace_back("tables", Each(plan.tables, TableJson));
  Json body(std::move(members));
  // Bytes that are not UTF-8 change on their way into a file.
  std::string canonical;
  AppendCanonical(body, true, canonical);
  plan.hash = IsUtf8(canonical) ? Sha256(canonical) : HashOfPlan(Json::Parse(body.Dump()).value_or(Json()));
  return std::move(body.Insert(1, "hash", plan.hash));
}

Result<Plan> PlanFromJson(const Json& json) {
  if (json["format_version"].AsInteger() > kPlanFormatVersion)
    return Unsupported("it has format version {}, and this hivemend reads plans up to {}; upgrade it",
                       json["format_version"].AsInteger(), kPlanFormatVersion);
  if (!json["steps"].IsArray() || !json["hash"].IsString())
    return Invalid("it is not a plan; `hivemend plan` saves one with -o FILE");
  if (HashOfPlan(json) != json["hash"].AsString())
    return Invalid("it does not match its hash, so it was edited after it was proved; plan again");
  Plan plan{.hash = json["hash"].AsString(),
            .created_at = json["created_at"].AsInteger(),
            .created_by = json["created_by"].AsString(),
            .purpose = json["purpose"].AsString(),
            .metastore = MetastoreName::From(json["metastore"]),
            .hive_version = json["hive_version"].AsString(),
            .warehouse = json["warehouse"].AsString(),
            .engines = json["engines"].AsStrings(),
            .switches = json["switches"].AsStrings(),
            .partition_filter = json["partition_filter"].AsStrings(),
            .depth = json["depth"].AsString(),
            .privileges = json["privileges"].AsStrings(),
            .other_metastores = json["other_metastores"].AsStrings(),
            .older_than = json["older_than"].AsInteger(),
            .cautions = json["cautions"].AsStrings(),
            .has_whole_second_times = json["file_times"].AsString() != "nanoseconds"};
  for (const Json& table : json["tables"].Items()) {
    HM_ASSIGN(plan.tables.emplace_back(), TableFrom(table));
  }
  for (const Json& step : json["steps"].Items()) {
    HM_ASSIGN(plan.steps.emplace_back(), StepFrom(step));
  }
  if (const Json& change = json["relocation"]; change.IsObject())
    plan.relocation = {change["from"].AsString(), change["to"].AsString(), change["compares"].AsBool()};
  plan.is_cleanup = std::ranges::any_of(plan.tables, &PlannedTable::is_orphan);
  HM_TRY(CheckSteps(plan));
  for (const Json& each : json["declined"].Items())
    plan.declined.push_back(
        {each["table"].AsString(), each["rule"].AsString(), each["reason"].AsString(), each["partitions"].AsStrings(),
         static_cast<std::uint64_t>(each["partition_count"].AsInteger()), each["details"].AsStrings()});
  return plan;
}

}  // namespace hivemend
