#include <algorithm>
#include <set>

#include "engines/cast.h"
#include "model/partition_name.h"
#include "rules/rule.h"

namespace hivemend::partition_value_noncanonical {
namespace {

constexpr std::string_view kManual = R"(
Each partition's name is parsed by its keys' types and printed again.

- A value that **does not parse**, such as `mon=abc` under an int key, is an error where Trino, Presto or Spark 4 is
  chosen, which fail on it, and otherwise a warning: the rest show NULL.
- **Two partitions with the same value**, `mon=3` and `mon=03`, are a warning: an overwrite replaces one and leaves
  the other.
- **Another spelling**, `mon=03` alone or a name escaped otherwise than Hive would, is a note. `SELECT *` is right,
  but a filter on the key can miss it, and the next insert creates a duplicate partition.

**What to do.** Rename the partition to the canonical value.
)";

/// The value as its type prints it; nothing if it is not a value of that type.
std::optional<std::string> Canonical(const std::string& value, const Type& type) {
  if (value == kDefaultPartition) return value;
  if (type.IsInteger()) {
    const std::optional<std::int64_t> number = ParseInteger(value);
    return number && FitsInteger(*number, type.kind) ? std::optional(std::to_string(*number)) : std::nullopt;
  }
  if (type.kind == Kind::kDate) return Date::Parse(value).transform(&Date::ToString);
  if (type.kind == Kind::kBoolean)
    return Lower(value) == "true" || Lower(value) == "false" ? std::optional(Lower(value)) : std::nullopt;
  if (type.IsNumber() && !ParseDouble(value)) return std::nullopt;
  return value;  // Engines print the other types differently from each other.
}

std::optional<std::string> CanonicalName(const std::string& name, const Fields& keys) {
  std::vector<PartitionValue> values = ParsePartitionName(name);
  if (values.size() != keys.size()) return std::nullopt;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::optional<std::string> value = Canonical(values[i].value, keys[i].type);
    if (!value) return std::nullopt;
    values[i] = {keys[i].name, *value};
  }
  return MakePartitionName(values);
}

void Check(const TableCase& subject, Findings& findings) {
  const std::vector<PartitionFacts>& partitions = subject.facts.partitions;
  if (!subject.table.IsPartitioned()) return;
  PartitionSet invalid;
  PartitionSet respelt;
  std::set<std::string> meanings;
  std::string example;
  bool has_twin = false;
  for (std::uint32_t i = 0; i < partitions.size(); ++i) {
    const std::optional<std::string> canonical = CanonicalName(partitions[i].name, subject.table.keys());
    if (canonical == partitions[i].name) continue;
    (canonical ? respelt : invalid).push_back(i);
    if (!canonical) continue;
    const bool twin = !meanings.insert(*canonical).second ||
                      std::ranges::binary_search(partitions, *canonical, {}, &PartitionFacts::name);
    if (example.empty() || (twin && !has_twin))
      example = fmt::format("{} means {}{}", partitions[i].name, *canonical, twin ? ", which exists too" : "");
    has_twin = has_twin || twin;
  }
  if (!invalid.empty()) {
    Finding finding = subject.About(invalid, Severity::kWarning);
    for (const EngineProfile& engine : subject.options.engines) {
      const bool fails = engine.rejects_bad_partition_values;
      AddEngine(finding, engine.name, fails ? Effect::kFails : Effect::kNulls, "cannot parse the value");
      if (fails) finding.RaiseTo(Severity::kError);
    }
    finding.cause = "invalid";
    finding.message = fmt::format("the name of {} does not fit the keys ({})", subject.Extent(finding),
                                  ToString(subject.table.keys()));
    finding.next_step = "Rename those partitions to values of the keys' types.";
    findings.push_back(std::move(finding));
  }
  if (respelt.empty()) return;
  Finding finding = subject.About(respelt, has_twin ? Severity::kWarning : Severity::kNote);
  finding.message = fmt::format("the name of {} is not spelt as Hive would: {}", subject.Extent(finding), example);
  finding.next_step =
      has_twin ? "Merge the partitions that have the same value." : "Rename those partitions to the canonical value.";
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "partition-value-noncanonical",
                        .summary = "a partition value that is not in the canonical form of its type",
                        .summary_zh = "分区值不是其类型的规范写法",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check};

}  // namespace hivemend::partition_value_noncanonical
