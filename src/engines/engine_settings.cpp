#include "engines/engine_settings.h"

#include <algorithm>
#include <ranges>

#include "base/wording.h"
#include "engines/time_zone.h"
#include "model/reader_properties.h"

namespace hivemend {
namespace {

struct EngineSetting {
  std::string key;
  Strings engines;  ///< Globs.
  void (*set)(EngineProfile&, bool on);
  std::string on = "true";
  std::string off = "false";
  bool flips_matching = true;
  bool is_table_property = false;  ///< The engine takes it from a table too.
};

Matching NameIf(bool by_name) { return by_name ? Matching::kName : Matching::kPosition; }

void SetParquetByName(EngineProfile& engine, bool on) {
  engine.parquet.columns = NameIf(on);
  if (engine.family != Family::kTrino) engine.parquet.fields = NameIf(on);
}
void SetOrcByName(EngineProfile& engine, bool on) { engine.orc.columns = NameIf(on); }

void SetRecursive(EngineProfile& engine, bool on) {
  const EngineProfile defaults = FindEngine(engine.name).value_or(engine);
  for (FormatRules EngineProfile::* format :
       {&EngineProfile::parquet, &EngineProfile::orc, &EngineProfile::avro, &EngineProfile::text}) {
    (engine.*format).subdirectory = on || engine.runs_on_tez ? Reaction::kReads : (defaults.*format).subdirectory;
  }
}

/// Tez turns on the reading of sub-directories for each query, whatever the site's files say of it.
void SetTez(EngineProfile& engine, bool on) {
  engine.runs_on_tez = on;
  if (on) SetRecursive(engine, true);
}

Status SetZone(EngineProfile& engine, const std::string& zone) {
  if (const Result<Timestamp> shifted = InZone({}, zone); !shifted) return Invalid("{}", shifted.error().message);
  engine.zone = IsUtc(zone) ? "" : zone;
  engine.switches.push_back(fmt::format("{}={}", kZoneSetting, zone));
  return {};
}

const std::vector<EngineSetting>& AllSwitches() {
  static const std::vector<EngineSetting> switches{
      {.key = "parquet.column.index.access",
       .engines = {"hive-*", "athena-*"},
       .set = [](EngineProfile& engine, bool on) { SetParquetByName(engine, !on); },
       .is_table_property = true},
      {.key = "orc.column.index.access",
       .engines = {"athena-*"},
       .set = [](EngineProfile& engine, bool on) { SetOrcByName(engine, !on); },
       .is_table_property = true},
      {.key = "orc.force.positional.evolution",
       .engines = {"hive-2.3", "hive-[34].*", "spark-[34].*"},
       .set = [](EngineProfile& engine, bool on) { engine.orc.columns = on ? Matching::kPosition : engine.orc.fields; },
       .is_table_property = true},
      {"hive.parquet.use-column-names", {"trino-*", "presto-*"}, SetParquetByName},
      {"hive.orc.use-column-names", {"trino-*", "presto-*"}, SetOrcByName},
      {"PARQUET_FALLBACK_SCHEMA_RESOLUTION", {"impala-*"}, SetParquetByName, "name", "position"},
      {"ORC_SCHEMA_RESOLUTION", {"impala-*"}, SetOrcByName, "name", "position"},
      {.key = "mapreduce.input.fileinputformat.input.dir.recursive",
       .engines = {"hive-*"},
       .set = SetRecursive,
       .flips_matching = false},
      {.key = "hive.execution.engine",
       .engines = {"hive-*"},
       .set = SetTez,
       .on = "tez",
       .off = "mr",
       .flips_matching = false},
      {.key = "hive.fetch.task.conversion",
       .engines = {"hive-4.*"},
       .set = [](EngineProfile& engine, bool on) { engine.fetches = !on; },
       .on = "none",
       .off = "more",
       .flips_matching = false},
      {.key = "spark.sql.hive.convertMetastoreParquet",
       .engines = {"spark-*"},
       .set = [](EngineProfile& engine, bool on) { engine.converts_parquet = on; },
       .flips_matching = false},
      {.key = "spark.sql.hive.convertMetastoreOrc",
       .engines = {"spark-*"},
       .set = [](EngineProfile& engine, bool on) { engine.converts_orc = on; },
       .flips_matching = false},
      {.key = "impala.disable.recursive.listing",
       .engines = {"impala-*"},
       .set =
           [](EngineProfile& engine, bool on) {
             for (FormatRules* rules : {&engine.parquet, &engine.orc, &engine.avro, &engine.text})
               rules->subdirectory = on ? Reaction::kSkips : Reaction::kReads;
           },
       .flips_matching = false,
       .is_table_property = true},
      {.key = "hive.recursive-directories",
       .engines = {"trino-*", "presto-*"},
       .set = SetRecursive,
       .flips_matching = false},
      {.key = "hive.ignore-absent-partitions",
       .engines = {"trino-*"},
       .set =
           [](EngineProfile& engine, bool on) {
             engine.missing_table_directory = engine.missing_partition_directory =
                 on ? Reaction::kSkips : Reaction::kFails;
           },
       .flips_matching = false},
      {.key = "hive.partition-projection-enabled",
       .engines = {"trino-*"},
       .set =
           [](EngineProfile& engine, bool on) {
             engine.projected_partitions = on ? PartitionSource::kTrinosProjection : PartitionSource::kMetastore;
           },
       .flips_matching = false},
      {.key = "hive.compute.query.using.stats",
       .engines = {"hive-*"},
       .set = [](EngineProfile& engine, bool on) { engine.counts_from_statistics = on; },
       .flips_matching = false},
  };
  return switches;
}

bool AppliesTo(const EngineSetting& candidate, const EngineProfile& engine) {
  for (const std::string& glob : candidate.engines) {
    if (GlobMatches(glob, engine.name)) return true;
  }
  return false;
}

void Apply(const EngineSetting& chosen, EngineProfile& engine, bool on) {
  chosen.set(engine, on);
  engine.switches.push_back(chosen.key + "=" + (on ? chosen.on : chosen.off));
}

}  // namespace

Strings SettingNames(const EngineProfile& engine) {
  Strings names;
  for (const EngineSetting& candidate : AllSwitches()) {
    if (AppliesTo(candidate, engine)) names.push_back(candidate.key);
  }
  names.emplace_back(kZoneSetting);
  return names;
}

Status SetSwitch(EngineProfile& engine, std::string_view key, std::string_view value) {
  if (key == kZoneSetting) return SetZone(engine, std::string(value));
  for (const EngineSetting& candidate : AllSwitches()) {
    // Trino's session properties are the same names without the catalog, with underscores.
    const std::string session_name = ReplaceAll(ReplaceAll(candidate.key.substr(5), ".", "_"), "-", "_");
    const bool named =
        EqualsIgnoringCase(key, candidate.key) || (engine.family == Family::kTrino && key == session_name);
    if (!named || !AppliesTo(candidate, engine)) continue;
    if (Lower(value) != candidate.on && Lower(value) != candidate.off) {
      return Invalid("{} is {} or {}, not '{}'", candidate.key, candidate.on, candidate.off, value);
    }
    Apply(candidate, engine, Lower(value) == candidate.on);
    return {};
  }
  const Strings known = SettingNames(engine);
  return Invalid("{} has no setting '{}' that hivemend models; it has {}", engine.name, key,
                 Listed(known, known.size()));
}

std::optional<EngineProfile> SteeredByTable(const EngineProfile& engine, const Table& table) {
  std::optional<EngineProfile> steered;
  for (const EngineSetting& candidate : AllSwitches() | std::views::filter(&EngineSetting::is_table_property)) {
    const std::string value = Lower(Trim(TableProperty(table, candidate.key)));
    if ((value != candidate.on && value != candidate.off) || !AppliesTo(candidate, engine)) continue;
    // Hive copies a property only into a job that has no such setting, and Hive 4 has one for ORC by default.
    const bool is_set =
        std::ranges::any_of(engine.switches,
                            [&](const std::string& each) { return each.starts_with(candidate.key + "="); }) ||
        (candidate.key.starts_with("orc.") && engine.orc.columns == Matching::kPosition);
    if (engine.family == Family::kHive && is_set) continue;
    if (!steered) steered = engine;
    candidate.set(*steered, value == candidate.on);
  }
  return steered;
}

Engines WithEachSwitchSet(const EngineProfile& engine) {
  Engines variants;
  for (const EngineSetting& candidate : AllSwitches()) {
    for (const bool on : {true, false}) {
      if (AppliesTo(candidate, engine)) Apply(candidate, variants.emplace_back(engine), on);
    }
  }
  return variants;
}

Engines WithEachMatchingFlipped(const EngineProfile& engine) {
  Engines flipped;
  for (const EngineSetting& candidate : AllSwitches()) {
    if (!candidate.flips_matching || !AppliesTo(candidate, engine)) continue;
    for (const bool on : {true, false}) {
      EngineProfile changed = engine;
      Apply(candidate, changed, on);
      if (changed.parquet.columns != engine.parquet.columns || changed.orc.columns != engine.orc.columns) {
        flipped.push_back(std::move(changed));
      }
    }
  }
  return flipped;
}

}  // namespace hivemend
