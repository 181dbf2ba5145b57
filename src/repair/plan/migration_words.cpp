#include "repair/plan/migration_words.h"

#include "base/wording.h"
#include "model/partition_name.h"
#include "repair/plan/migration_gate.h"

namespace hivemend {
namespace {

std::string MeaningOf(const Type& was, const Type& is) {
  if (was.kind == Kind::kChar)
    return "char becomes string: values lose their padding, comparisons heed trailing spaces, and the length is not "
           "enforced";
  if (was.kind == Kind::kVarchar) return "varchar becomes string: the length is not enforced";
  if (was.IsInteger() && was.kind < Kind::kInt) return "tinyint and smallint become int: later writes may be larger";
  if (was.kind != Kind::kTimestamp) return "";
  return is.is_wall_clock ? "timestamp becomes timestamp without a zone, which Spark reads from 3.4, as timestamp_ntz"
                          : "timestamp becomes timestamptz, since the files hold instants: Trino shows their zone";
}

void AddMeanings(const Fields& declared, const IcebergFields& fields, const std::string& above, Kind parent,
                 std::map<std::string, Strings>& paths) {
  for (const auto& [column, field] : std::views::zip(declared, fields)) {
    const std::string path = ChildPath(above, parent, column.name);
    if (const std::string meaning = MeaningOf(column.type, field.type); !meaning.empty())
      paths[meaning].push_back(path);
    AddMeanings(column.type.children, field.children, path, column.type.kind, paths);
  }
}

}  // namespace

Strings ChangesOfMeaning(const TableFacts& facts, const Migration& migration, const std::map<Quirk, Tally>& quirks) {
  std::map<std::string, Strings> paths;
  AddMeanings(migration.shape.declared, migration.table.columns, "", Kind::kStruct, paths);
  AddMeanings(facts.table.keys(), migration.table.keys, "", Kind::kStruct, paths);
  Strings changes;
  for (const auto& [meaning, columns] : paths) changes.push_back(fmt::format("{} ({})", meaning, Listed(columns)));
  if (quirks.contains(Quirk::kNanoseconds) || quirks.contains(Quirk::kOrcNanoseconds))
    changes.emplace_back("timestamps lose their nanoseconds");
  if (quirks.contains(Quirk::kOldCalendar) &&
      DeclaredFormat(facts.table, *facts.table.storage).container == Container::kOrc)
    changes.emplace_back(
        "later writes are in Parquet, since Spark's filters can miss days before 1582 in Iceberg's own ORC");
  if (quirks.contains(Quirk::kInSubdirectory)) changes.emplace_back("every engine gets the rows in sub-directories");
  if (std::ranges::any_of(facts.partitions,
                          [](const PartitionFacts& each) { return each.name.contains(kDefaultPartition); }))
    changes.push_back(fmt::format("{} is NULL in every engine", kDefaultPartition));
  if (IsBucketed(facts.table)) changes.emplace_back("its buckets are dropped: joins and filters no longer use them");
  if (facts.table.DropDeletesData())
    changes.emplace_back("it becomes external: DROP TABLE without PURGE leaves its files");
  if (facts.table.parameters.contains("partition.retention.period"))
    changes.emplace_back("the metastore no longer drops its old partitions");
  return changes;
}

}  // namespace hivemend
