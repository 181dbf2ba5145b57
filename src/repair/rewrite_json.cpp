#include "repair/rewrite_json.h"

#include "model/location.h"
#include "model/state.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

Result<ColumnMapping> MappingFrom(const Json& json) {
  ColumnMapping mapping;
  for (const Json& each : json.Items()) {
    ColumnSource& source = mapping.emplace_back(each["name"].AsString());
    if (each["from"].IsInteger()) source.from = static_cast<std::size_t>(each["from"].AsInteger());
    if (each["becomes"].IsString()) {
      HM_ASSIGN(source.becomes, ParseType(each["becomes"].AsString()));
    }
    if (each["fill"].IsString()) source.fill = each["fill"].AsString();
    source.nulls_unplaced = each["nulls_unplaced"].AsBool();
    HM_ASSIGN(source.children, MappingFrom(each["children"]));
  }
  return mapping;
}

Json TextsJson(const Parameters& texts) { return Json::Object(texts.begin(), texts.end()); }

}  // namespace

Json MappingJson(const ColumnMapping& mapping) {
  Json::Array list;
  for (const ColumnSource& source : mapping) {
    Json& each =
        list.emplace_back(Json::Object{{"name", source.name}, {"from", source.from ? Json(*source.from) : Json()}});
    if (source.becomes) each.Set("becomes", ToString(*source.becomes));
    if (source.fill) each.Set("fill", *source.fill).Set("nulls_unplaced", source.nulls_unplaced);
    if (!source.children.empty()) each.Set("children", MappingJson(source.children));
  }
  return list;
}

Json ToJson(const Rewrite& rewrite) {
  Json::Array layouts;
  for (const RewriteRecipe& recipe : rewrite.recipes)
    layouts.emplace_back(Json::Object{{"format", recipe.format},
                                      {"file_columns", recipe.file_columns},
                                      {"is_named", recipe.is_named},
                                      {"width", recipe.width},
                                      {"partitions", recipe.partitions},
                                      {"files", recipe.files},
                                      {"mapping", MappingJson(recipe.mapping)}});
  Json json = Json::Object{{"root", rewrite.root},
                           {"place", rewrite.place},
                           {"partitions", rewrite.partitions},
                           {"files", rewrite.tally.files},
                           {"bytes", rewrite.tally.bytes},
                           {"backup_table", Json::StringOrNull(rewrite.backup_table)},
                           {"before", ToJson(State{{state::kColumns, rewrite.old_columns}})},
                           {"after", ToJson(State{{state::kColumns, rewrite.new_columns}})},
                           {"renamed", TextsJson(rewrite.wishes.renamed)},
                           {"fills", TextsJson(rewrite.wishes.fills)},
                           {"nulls_unplaced", rewrite.wishes.nulls_unplaced},
                           {"reencodes", rewrite.wishes.reencodes},
                           {"takes_later_nameless", rewrite.takes_later_positional},
                           {"layouts", std::move(layouts)}};
  if (const std::optional<Compaction>& compaction = rewrite.compaction)
    json.Set("compaction", Json::Object{{"target_size", compaction->target_size},
                                        {"is_bucketed", compaction->is_bucketed},
                                        {"only_merges", rewrite.only_merges},
                                        {"files_before", compaction->before.files},
                                        {"bytes_before", compaction->before.bytes},
                                        {"files_after", compaction->files_after}});
  return json;
}

Result<Rewrite> RewriteFromJson(const Json& json) {
  const auto count = [](const Json& number) { return static_cast<std::uint64_t>(number.AsInteger()); };
  Rewrite rewrite{.root = json["root"].AsString(),
                  .place = json["place"].AsString(),
                  .partitions = json["partitions"].AsStrings(),
                  .tally = {count(json["files"]), count(json["bytes"])},
                  .backup_table = json["backup_table"].AsString(),
                  .old_columns = StateFromJson(json["before"])[state::kColumns],
                  .new_columns = StateFromJson(json["after"])[state::kColumns],
                  .wishes = {StateFromJson(json["renamed"]), StateFromJson(json["fills"]),
                             json["nulls_unplaced"].AsBool(), json["reencodes"].AsBool()},
                  .takes_later_positional = json["takes_later_nameless"].AsBool()};
  if (const Json& compaction = json["compaction"]; compaction.IsObject()) {
    rewrite.compaction = {count(compaction["target_size"]),
                          compaction["is_bucketed"].AsBool(),
                          {count(compaction["files_before"]), count(compaction["bytes_before"])},
                          count(compaction["files_after"])};
    rewrite.only_merges = compaction["only_merges"].AsBool();
  }
  if (QuarantineOf(rewrite.place + "/") != rewrite.place || rewrite.place.empty())
    return Invalid("its rewrite does not use a quarantine directory");
  for (const Json& layout : json["layouts"].Items()) {
    HM_ASSIGN(ColumnMapping mapping, MappingFrom(layout["mapping"]));
    rewrite.recipes.push_back({layout["format"].AsString(), layout["file_columns"].AsString(),
                               layout["is_named"].AsBool(), count(layout["width"]), layout["partitions"].AsStrings(),
                               layout["files"].AsStrings(), std::move(mapping)});
  }
  return rewrite;
}

}  // namespace hivemend
