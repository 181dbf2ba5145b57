#include "model/location.h"
#include "model/projection.h"
#include "rules/rule.h"

namespace hivemend::projection_mismatch {
namespace {

constexpr std::string_view kManual = R"(
With `projection.enabled`, an engine reads only the directories that the table's ranges, formats and
`storage.location.template` spell, and ignores the registered partitions. Glue checks none of it.

- **Error**: the engine refuses the properties; or there is data, and the projection leads to none of it.
- **Warning**: some data is outside a range, between two steps, not in an enum, spelt otherwise, or in a registered
  partition that lies elsewhere. Queries leave it out with no error.
- **Note**: data is older than a range that starts at `NOW-...`; or no chosen engine projects.

**What to do.** Correct the property that the finding names, or move the data to where the projection leads.)";

using Miss = ProjectedKey::Miss;

/// Directories with data that the projection misses.
struct Missed {
  DirectoryFacts total{.presence = Presence::kPresent};
  std::uint64_t directories = 0;
  std::string example;
  std::string why;
  FoundBy found_by;  ///< All of them.

  void Add(const std::string& location, const DirectoryFacts& directory, FoundBy by, const std::string& reason) {
    if (directories++ == 0) std::tie(example, why) = std::tie(location, reason);
    total.files += directory.files;
    total.bytes += directory.bytes;
    found_by = {true, found_by.athena && by.athena, found_by.trino && by.trino};
  }
};

void ReportRefusals(const TableCase& subject, Findings& findings) {
  Finding finding{.severity = Severity::kError, .cause = "refused"};
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    const std::optional<Refusal>& refusal = context.reading.refusal;
    if (!refusal || refusal->cause != Cause::kProjection) return;
    AddEngine(finding, context.engine.name, Effect::kFails, refusal->reason);
    finding.message = fmt::format("{} cannot use its projection: {}", Listed(EnginesOf(finding)), refusal->reason);
  });
  finding.next_step = "Correct that property with ALTER TABLE SET TBLPROPERTIES.";
  if (!finding.engines.empty()) findings.push_back(std::move(finding));
}

void Report(const TableCase& subject, const Missed& missed, Finding finding, Findings& findings) {
  subject.ForEachEngine(*subject.table.storage, [&](const BindingContext& context) {
    if (!missed.found_by.Has(context.reading.partitions) && !context.reading.refusal)
      AddEngine(finding, context.engine.name, Effect::kMissingRows, "leaves those rows out, with no error");
  });
  if (finding.engines.empty()) finding.severity = Severity::kNote;
  finding.path = missed.example;
  if (finding.message.empty())
    finding.message = fmt::format("its projection misses {} with {}: {}", Count(missed.directories, "directory"),
                                  Contents(missed.total), missed.why);
  finding.evidence.Set("template", subject.facts.projection.shape);
  finding.next_step = "Correct the projection with ALTER TABLE SET TBLPROPERTIES, or move the data to where it leads.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  const TableFacts& facts = subject.facts;
  if (!IsProjected(subject.table)) return;
  ReportRefusals(subject, findings);
  if (!facts.projection.is_listed) return;
  constexpr FoundBy kNoProjection{true, false, false};
  const std::string other_shape = "it does not have the shape " + facts.projection.shape;
  Missed missed;
  Missed expired;
  std::set<std::string> counted;
  for (const auto& [location, directory, found_by, miss] : facts.projection.unprojected) {
    counted.insert(Location::Parse(location).path);
    if (miss.kind != Miss::Kind::kEarly)
      (miss.kind == Miss::Kind::kExpired ? expired : missed).Add(location, directory, found_by, miss.why);
  }
  bool reads_any = false;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    const PartitionFacts& partition = facts.partitions[i];
    const bool is_projected = partition.storage->found_by.athena || partition.storage->found_by.trino;
    reads_any = reads_any ||
                (is_projected && (partition.directory.bytes > 0 || partition.directory.presence == Presence::kUnknown));
    if (!is_projected && partition.directory.bytes > 0 && !counted.contains(Location::Parse(facts.LocationOf(i)).path))
      missed.Add(facts.LocationOf(i), partition.directory, kNoProjection,
                 fmt::format("the registered partition {} is not projected there", partition.name));
  }
  // Other data beside projected data is often another table's, under a LOCATION that the template makes idle.
  for (const StrayDirectory& stray : facts.strays) {
    if (!reads_any || stray.partition_shaped)
      missed.Add(JoinPath(facts.DataLocation(), stray.name), stray.directory, kNoProjection, other_shape);
  }
  if (!reads_any && missed.directories + counted.size() == 0 && !facts.projection.other_shape.empty())
    missed.Add(facts.projection.other_shape, {}, kNoProjection, other_shape);
  if (missed.directories > 0 && !reads_any) {
    Finding finding{.severity = Severity::kError, .cause = "nothing"};
    finding.message =
        fmt::format("its projection matches no directory with data; of {}, {}", missed.example, missed.why);
    Report(subject, missed, std::move(finding), findings);
  } else if (missed.directories > 0) {
    Report(subject, missed, {.severity = Severity::kWarning}, findings);
  }
  if (expired.directories > 0) Report(subject, expired, {.severity = Severity::kNote, .cause = "expired"}, findings);
}

}  // namespace

extern const Rule kRule{.name = "projection-mismatch",
                        .summary = "a partition projection that is refused, or misses data",
                        .summary_zh = "分区投影的配置无效，或未覆盖已有数据",
                        .manual = kManual,
                        .depth = Depth::kListing,
                        .check_table = Check,
                        .traits = {.races_with_jobs = true, .is_caused_by_ddl = true, .judges_whole_table = true}};

}  // namespace hivemend::projection_mismatch
