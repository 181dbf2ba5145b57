#include "rules/rule.h"

namespace hivemend::metastore_debris {
namespace {

constexpr std::string_view kManual = R"(
Direct SQL on the metastore, such as pointing every partition at the table's CD_ID, leaves rows that the server never
revisits. They do no harm beyond size: a note. Only a dump, a snapshot or the database itself can show them.

**What to do.** Delete them when the metastore is idle, child rows first, after a backup. An unused column list may be
the last record of the order that old files are in.
)";

void CheckWarehouse(const WarehouseFacts& warehouse, Findings& findings) {
  if (warehouse.unused_rows.empty()) return;
  Finding finding{.next_step = "Nothing, unless the metastore's size is a problem."};
  Strings counts;
  for (const auto& [table, rows] : warehouse.unused_rows) {
    counts.push_back(fmt::format("{} of {}", Count(rows, "row"), table));
    finding.evidence.Set(table, rows);
  }
  finding.message = "nothing uses " + Listed(counts);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const Rule kRule{.name = "metastore-debris",
                        .summary = "CDS, SDS and SERDES rows that nothing uses",
                        .summary_zh = "无人引用的 CDS、SDS 和 SERDES 记录",
                        .manual = kManual,
                        .depth = Depth::kMetastore,
                        .check_warehouse = CheckWarehouse,
                        .traits = {.is_housekeeping = true}};

}  // namespace hivemend::metastore_debris
