#include "model/state.h"
#include "rules/causes.h"
#include "rules/rule.h"

namespace hivemend::column_index_broken {
namespace {

constexpr std::string_view kManual = R"(
COLUMNS_V2.INTEGER_IDX orders a column list, and nothing in the database keeps it consistent. A hand edit that stops
halfway leaves two columns with one index, and the database then decides which comes first: an error. A gap leaves the
order as it was, but the metastore's object layer assumes that there are no gaps: a warning. An empty column list,
from a CD_ID with no rows, is an error too.

**What to do.** [`plan repair`](../runbooks.md#shifted-columns) numbers the columns from 0 in the order that the files
are in. It must write to the database, since Thrift does not show the indexes.)";

struct Fault {
  Severity severity = Severity::kNote;
  std::string what;
  Strings columns;
};

Fault FaultOf(const std::vector<ColumnRecord>& records) {
  Fault fault;
  for (std::size_t i = 1; i < records.size(); ++i) {
    if (records[i].index != records[i - 1].index) continue;
    AddOnce(fault.columns, records[i - 1].name);
    AddOnce(fault.columns, records[i].name);
  }
  if (!fault.columns.empty()) {
    return {Severity::kError, Listed(fault.columns) + " share an INTEGER_IDX, so the database decides their order",
            fault.columns};
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (std::cmp_equal(records[i].index, i)) continue;
    return {Severity::kWarning,
            fmt::format("INTEGER_IDX has a gap: {} has {} in place of {}", records[i].name, records[i].index, i),
            {records[i].name}};
  }
  return fault;
}

void Report(const TableCase& subject, const ColumnList& list, const Fault& fault, std::string_view whose,
            Findings& findings) {
  if (fault.what.empty()) return;
  Finding finding = subject.About(
      subject.Partitions([&](const PartitionFacts& each) { return each.storage->columns.get() == &list; }),
      fault.severity);
  Strings indexes;
  for (const ColumnRecord& record : list.records) indexes.push_back(fmt::format("{}={}", record.name, record.index));
  finding.cause = whose;
  finding.columns = fault.columns;
  finding.message = fmt::format("in {}, {}", whose, fault.what);
  finding.evidence.Set("indexes", indexes);
  finding.next_step = "Number the columns from 0, in the order that the files are in.";
  findings.push_back(std::move(finding));
}

void Check(const TableCase& subject, Findings& findings) {
  const Table& table = subject.table;
  const ColumnList& own = *table.storage->columns;
  // A serde may supply the columns itself, as Avro's does, but these three never do.
  const Serde serde = DeclaredFormat(table, *table.storage).serde;
  const bool needs_columns = subject.facts.kind == TableKind::kPlain &&
                             (serde == Serde::kDelimited || serde == Serde::kParquet || serde == Serde::kOrc);
  const Fault empty{Severity::kError, "COLUMNS_V2 has no rows for the CD_ID"};
  const auto judge = [&](const ColumnList& list) {
    return list.records.empty() && needs_columns ? empty : FaultOf(list.records);
  };
  Report(subject, own, judge(own), cause::kTableColumns, findings);
  Report(subject, *table.partition_keys, FaultOf(table.partition_keys->records), cause::kPartitionKeys, findings);
  for (const std::shared_ptr<const StorageDescriptor>& storage : subject.facts.storages) {
    const Fault fault = judge(*storage->columns);
    if (fault.what.empty() || ColumnsField(storage->columns->records) == ColumnsField(own.records)) continue;
    return Report(subject, *storage->columns, fault, cause::kPartitionColumns, findings);
  }
}

}  // namespace

extern const Rule kRule{.name = "column-index-broken",
                        .summary = "INTEGER_IDX has duplicates or gaps",
                        .summary_zh = "INTEGER_IDX 有重复或缺号",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_table = Check};

}  // namespace hivemend::column_index_broken
