#include "whatif/past_change.h"

#include "rules/analysis/column_changes.h"
#include "whatif/empty_warehouse.h"
#include "whatif/worsening.h"

namespace hivemend {

Findings JudgePastChange(const TableVersions& versions, const RuleOptions& options) {
  const EmptyWarehouse warehouse(versions.hive_version);
  SimulatedCatalog simulated(warehouse);
  SimulatedTable& subject = simulated.Create(versions.before);
  subject.stored = versions.before;
  subject.partitions = versions.partitions_before;
  simulated.TakeFiles(subject, {.avro_schema = std::string(Lookup(versions.before.parameters, "avro.schema.literal"))});
  const Findings before = Examination::Of(simulated, subject, std::nullopt, AllRules(), options).findings;

  const std::vector<Partition> old_places = subject.Places();
  subject.table = versions.after;
  subject.partitions = versions.partitions_after;
  subject.avro_schema = Lookup(versions.after.parameters, "avro.schema.literal");
  const std::vector<Partition> new_places = subject.Places();
  // Whoever changed a location is taken to have moved the files.
  for (std::size_t i = 0; i < std::min(old_places.size(), new_places.size()); ++i) {
    const Directory files = simulated.DirectoryAt(versions.before, old_places[i]);
    simulated.directories.Replace(simulated.Identity(new_places[i].location), files);
  }
  const Fields& columns = versions.before.columns();
  const Strings successors = ColumnChanges::Between(columns, versions.after.columns()).successors;
  Renames renames;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!successors[i].empty()) renames[Lower(columns[i].name)] = successors[i];
  }
  ApplyRenames(subject, renames);

  Findings worse =
      Worsened(before, renames, Examination::Of(simulated, subject, std::nullopt, AllRules(), options).findings);
  std::erase_if(worse, [](const Finding& each) { return each.severity == Severity::kNote; });
  // `plan repair` has put the columns in the order that the files really have.
  if (Lookup(versions.before.parameters, kReorderedMark) != Lookup(versions.after.parameters, kReorderedMark) &&
      versions.after.parameters.contains(kReorderedMark))
    worse.clear();
  return worse;
}

}  // namespace hivemend
