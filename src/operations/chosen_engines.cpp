#include "operations/chosen_engines.h"

#include <algorithm>
#include <array>

#include "engines/engine_settings.h"
#include "engines/time_zone.h"

namespace hivemend {
namespace {

struct UnmodelledSetting {
  const char* engines;
  const char* key;
  const char* value;
};

constexpr auto kUnmodelled = std::to_array<UnmodelledSetting>({

    {"spark-*", "spark.sql.orc.impl", "hive"},
    {"spark-*", "spark.sql.caseSensitive", "true"},
    {"spark-*", "spark.sql.parquet.fieldId.read.enabled", "true"},
    {"hive-[234].*", "hive.exec.schema.evolution", "false"},
});

Status Set(ChosenEngines& chosen, EngineProfile& engine, const Setting& setting) {
  HM_TRY(SetSwitch(engine, setting.key, setting.value));
  chosen.setting_sources[engine.name + ":" + engine.switches.back()] = setting.source;
  return {};
}

/// A cluster has one zone, so where only one product's files name it, it holds for the others too.
std::optional<Setting> FindZone(const SiteFiles& site, const Settings& own) {
  for (const Settings* settings : {&own, &site.hadoop, &site.spark, &site.trino}) {
    const std::optional<Setting> found =
        settings->Find({kZoneSetting, "spark.sql.session.timeZone", "hive.parquet.time-zone", "hive.local.time.zone"});
    if (found && InZone({}, found->value)) return found;
  }
  return std::nullopt;
}

/// Nothing for a value that leaves the engine as it is.
std::optional<Setting> FindInSite(const SiteFiles& site, const Settings& settings, const std::string& key) {
  if (key == kZoneSetting)
    return FindZone(site, settings).and_then([](const Setting& zone) {
      return IsUtc(zone.value) ? std::nullopt : std::optional(zone);
    });
  if (key == "mapreduce.input.fileinputformat.input.dir.recursive")
    return settings.Find({key, "mapred.input.dir.recursive"});
  const std::optional<Setting> found = settings.Find({key});
  const bool has_many_values = key == "hive.execution.engine" || key == "hive.fetch.task.conversion";
  return found && has_many_values && !Contains({"tez", "none"}, Lower(found->value)) ? std::nullopt : found;
}

Status SetFromSite(ChosenEngines& chosen, EngineProfile& engine, const SiteFiles& site) {
  if (engine.is_hosted) return {};
  const Settings& settings = site.*PartOfSiteFor(engine);
  for (const std::string& key : SettingNames(engine)) {
    const std::optional<Setting> found = FindInSite(site, settings, key);
    const bool given =
        std::ranges::any_of(engine.switches, [&](const std::string& each) { return each.starts_with(key + "="); });
    if (!found || given) continue;
    if (const Status set = Set(chosen, engine, {key, found->value, found->source}); !set)
      return Within(found->source, set.error());
  }
  for (const auto& [engines, key, value] : kUnmodelled) {
    const std::optional<Setting> found = settings.Find({key});
    if (!found || !GlobMatches(engines, engine.name) || !EqualsIgnoringCase(found->value, value)) continue;
    chosen.caveats.push_back({"", fmt::format("{}={} in {} is not modelled, so {} is judged as if it were not set", key,
                                              value, found->source, engine.name)});
  }
  return {};
}

}  // namespace

Settings SiteFiles::* PartOfSiteFor(const EngineProfile& engine) {
  if (engine.family == Family::kSpark) return &SiteFiles::spark;
  return engine.family == Family::kHive ? &SiteFiles::hadoop : &SiteFiles::trino;
}

Result<Engines> FindEngines(const Strings& names) {
  Engines engines;
  for (const std::string& name : names) {
    HM_ASSIGN(EngineProfile engine, FindEngine(Trim(name)));
    if (!std::ranges::contains(engines, engine.name, &EngineProfile::name)) engines.push_back(std::move(engine));
  }
  return engines;
}

Result<ChosenEngines> ChosenEngines::Configure(Engines engines, const SiteFiles& site, const Strings& given) {
  ChosenEngines chosen{std::move(engines)};
  for (const std::string& text : given) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=', colon);
    if (equals == std::string::npos) return Invalid("--set {}: expected ENGINE:KEY=VALUE", text);
    const auto engine = std::ranges::find(chosen.engines, Lower(text.substr(0, colon)), &EngineProfile::name);
    if (engine == chosen.engines.end())
      return Invalid("--set {}: that engine is not among those chosen with --engine", text);
    const Status set =
        Set(chosen, *engine, {text.substr(colon + 1, equals - colon - 1), text.substr(equals + 1), "--set"});
    if (!set) return Within("--set", set.error());
  }
  for (EngineProfile& engine : chosen.engines) HM_TRY(SetFromSite(chosen, engine, site));
  return chosen;
}

}  // namespace hivemend
